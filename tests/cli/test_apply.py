import csv
import gzip
import io
import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from support import GIVE, PROGRAM, SAMPLE, rows, run, spawn, tree

CLEAN = SAMPLE.read_text()
BAD = rows("# sent_id = bad\n1 go go VERB VB _ 9 dep _ _")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


def labels(*arguments, **options):
    output = run("apply", *arguments, "--format", "jsonl", **options).stdout
    return [json.loads(line)["predicates"] for line in output.splitlines()]


def cells(change):
    return "".join(
        "\t".join(change(line.split("\t"))) + "\n" if line[:1].isdigit() else line + "\n" for line in CLEAN.splitlines()
    )


FEATS = {"VBD": "Tense=Past|VerbForm=Fin", "VBN": "Tense=Past|VerbForm=Part", "VB": "VerbForm=Inf"}
AS_THEY_COME = {
    "byte-order mark": "\ufeff" + CLEAN,
    "joined files with byte-order marks": CLEAN.replace("# sent_id", "\ufeff# sent_id"),
    "padded heads and relations": cells(lambda row: [*row[:6], f" {row[6]}", f"{row[7]} ", *row[8:]]),
    "heads from a data frame": cells(lambda row: [*row[:6], row[6] + ".0", *row[7:]]),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no final line break": CLEAN.rstrip(),
    "extra blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n"),
    "spaces on blank lines": CLEAN.replace("\n\n", "\n \t\n"),
    "trailing spaces": cells(lambda row: [*row[:9], row[9] + " "]),
    "no sent_id": CLEAN.replace("# sent_id", "# other"),
    "repeated sent_id": CLEAN.replace("# sent_id =", "# sent_id = 1\n# other ="),
    "only Penn tags": cells(lambda row: [*row[:3], "_", *row[4:]]),
    "only UPOS and FEATS": cells(lambda row: [*row[:4], "_", FEATS.get(row[4], "_"), *row[6:]]),
    "capitalised lemmas": cells(lambda row: [*row[:2], row[2].upper(), *row[3:]]),
    "reordered columns": "# global.columns = MISC DEPS DEPREL HEAD FEATS XPOS UPOS LEMMA FORM ID\n" + cells(reversed),
    "comments alone": "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n\n" + CLEAN + "# end\n",
}


@pytest.mark.parametrize("form", AS_THEY_COME)
def test_files_as_they_come_get_the_labels_of_a_clean_one(write, form):
    assert labels(write("my corpüs.conllu", AS_THEY_COME[form])) == labels(SAMPLE)


def test_folders_gzip_standard_input_and_empty_files(write):
    write("in/a.conllu.gz", gzip.compress(CLEAN.encode()))
    write("in/deeper/b.conllu", "")
    write("in/notes.txt", "not a corpus")
    write("in/._a.conllu", b"\0\5")
    assert labels("in", "-", stdin=CLEAN) == labels(SAMPLE) * 2
    assert "cannot read" in run("apply", write("cut.conllu.gz", gzip.compress(CLEAN.encode())[:90]), status=1).stderr
    assert "not UTF-8" in run("apply", write("wide.conllu", CLEAN.encode("utf-16")), status=1).stderr


def test_several_roots(write):
    two = rows("1 Ann Ann PROPN NNP _ 2 nsubj _ _\n2 left leave VERB VBD _ 0 root _ _\n3 Go go VERB VB _ 0 root _ _")
    assert [one["id"] for one in labels(write("a.conllu", two))[0]] == [2, 3]


@pytest.mark.parametrize(
    ("name", "start"), [("o.jsonl", '{"sent_id"'), ("o.tsv", "file\tsent_id"), ("o.txt", "# sent_id")]
)
def test_the_outputs_name_chooses_the_format(write, name, start):
    run("apply", SAMPLE, "-o", name)
    run("apply", SAMPLE, "-o", name + ".gz")
    assert Path(name).read_text().startswith(start)
    assert gzip.decompress(Path(name + ".gz").read_bytes()) == Path(name).read_bytes()


def test_tsv_opens_in_pandas_and_holds_no_formula(write):
    pandas = pytest.importorskip("pandas")
    notation = 'nsubj("=SUM(A1)"/NNP) advmod(not/RB) sold/sell/VBD obj(""""/NN conj(cc(and/CC) @pots/NNS))'
    output = run("apply", write("a.conllu", tree(notation)), "--format", "tsv").stdout
    table = pandas.read_csv(io.StringIO(output), sep="\t")
    assert " ".join(table.columns) == (
        "file sent_id verb_id verb class voice negated role label head_id head start end text source confidence"
        " kind status according_to"
    )
    assert list(zip(table.role, table.text, strict=True)) == [
        ("Agent", "'=SUM(A1)"),
        ("Theme", '"'),
        ("Theme", "'@pots"),
        ("negation", "not"),
    ]
    assert table.negated.all()
    assert table.confidence.dtype == float
    assert not [cell for row in csv.reader(io.StringIO(output), "excel-tab") for cell in row if cell[:1] in ("=", "@")]


def test_a_failed_run_leaves_the_target_whole_even_if_it_is_the_input(write):
    write("a.conllu", CLEAN + BAD)
    assert "a.conllu:69: the head `9` is out of range" in run("apply", "a.conllu", "-o", "a.conllu", status=1).stderr
    assert Path("a.conllu").read_text() == CLEAN + BAD
    assert os.listdir() == ["a.conllu"]


@posix
def test_labelling_in_place_keeps_the_mode_and_the_link(write):
    Path(write("a.conllu", CLEAN)).chmod(0o640)
    Path("link.conllu").symlink_to("a.conllu")
    run("apply", "link.conllu", "-o", "link.conllu")
    assert Path("a.conllu").read_text() == run("apply", SAMPLE).stdout
    assert Path("link.conllu").is_symlink()
    assert Path("a.conllu").stat().st_mode & 0o777 == 0o640


def test_keep_passes_bad_sentences_through_and_reports_them(write):
    undecodable = b"1\tcaf\xe9\tx\tX\t_\t_\t0\troot\t_\t_\n\n"
    write("a.conllu", BAD.encode() + undecodable + tree(GIVE).encode())
    result = run("apply", "a.conllu", "--on-error", "keep")
    assert result.stdout_bytes.startswith(BAD.encode() + undecodable)
    assert b"Roles=2:Agent" in result.stdout_bytes
    assert "a.conllu:2" in result.stderr
    assert "2 bad sentence(s)" in result.stderr
    assert list(map(len, labels("a.conllu", "--on-error", "keep"))) == [0, 0, 1]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["absent.conllu"], 1, "no such file"),
        (["."], 1, "has no .conllu"),
        ([SAMPLE, "-o", "absent/out.conllu"], 1, "cannot write"),
        ([SAMPLE, "--rules", "absent.grs"], 1, "cannot read"),
        ([SAMPLE, "--verbnet", "."], 1, "no VerbNet classes"),
        ([SAMPLE, "--verbnet", "verbnet-3.4"], 1, "grew-srl data install verbnet-3.4"),
        ([SAMPLE, "--disable", "pasive"], 1, "did you mean `passive`"),
        ([SAMPLE, "--format", "xml"], 2, "--format"),
        ([SAMPLE, "--deep", "--format", "jsonl"], 2, "--deep"),
    ],
)
def test_bad_arguments(write, arguments, status, said):
    assert said in run("apply", *arguments, status=status).stderr


def test_output_is_utf8_in_any_locale(write):
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    process = spawn("apply", write("a.conllu", tree(GIVE.replace("Ann", "Zoë"))), "--format", "pretty", env=environment)
    assert "Zoë".encode() in process.communicate()[0]


@posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(write, jobs):
    with spawn("apply", write("a.conllu", CLEAN * 400), "--jobs", jobs) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_quietly_and_leaves_nothing(write, jobs):
    with spawn(
        "apply", write("a.conllu", CLEAN * 9000), "--jobs", jobs, "-o", "out.conllu", start_new_session=True
    ) as process:
        while not any(path.stat().st_size for path in Path().glob(".out*")):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert os.listdir() == ["a.conllu"]


@posix
def test_a_full_disk_leaves_the_earlier_output_whole(write):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    write("out.conllu", "earlier")
    process = spawn("apply", write("a.conllu", CLEAN * 50), "-o", "out.conllu", "--force", preexec_fn=limit)
    assert b"out.conllu: cannot write" in process.communicate()[1]
    assert (process.returncode, Path("out.conllu").read_text(), len(os.listdir())) == (1, "earlier", 2)


def on_terminal(*arguments):
    import pty

    screen, device = pty.openpty()
    command = [*PROGRAM, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=device, stderr=device, env=os.environ | {"TERM": "xterm"})
    os.close(device)
    shown = b""
    with open(screen, "rb", buffering=0) as stream, suppress(OSError):
        while chunk := stream.read(4096):
            shown += chunk
    assert process.wait() == 0
    return shown.decode()


@posix
def test_a_terminal_gets_colour_or_a_progress_bar_and_never_the_inputs_escapes(write):
    write("a.conllu", tree(GIVE.replace("Ann", "\x1b]0;x\x07")))
    shown = on_terminal("apply", "a.conllu")
    assert "\x1b[1;36mAgent" in shown
    assert "\x1b]" not in shown + on_terminal("apply", "a.conllu", "--format", "conllu")
    assert "100%" in on_terminal("apply", "a.conllu", "-o", "out.conllu")


def test_apply_imports_no_heavy_library():
    run("apply", SAMPLE)
    process = spawn("apply", SAMPLE, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in process.communicate()[1].decode().splitlines()}
    assert "click" in imported
    assert not imported & {"networkx", "nltk", "scipy", "spacy", "rich"}


@posix
def test_a_cache_that_is_damaged_unwritable_or_shared_is_skipped(write):
    def output(cache):
        return spawn("apply", SAMPLE, env=os.environ | {"GREW_SRL_CACHE": cache}).communicate()

    expected = output("cache")
    for entry in Path("cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:80])
    Path("shared").mkdir()
    Path("shared").chmod(0o777)
    assert output("cache") == output(write("file", "") + "/cache") == output("shared") == expected
    assert os.listdir("shared") == []


@pytest.mark.parametrize(
    "command",
    [["apply", "--format", "tsv"], ["train"], ["count", "--request", "pattern { V [upos=VERB] }"]],
    ids=lambda c: c[0],
)
def test_output_of_another_kind_never_replaces_an_input(write, command):
    path = write("in.conllu", before := tree("nsubj(Ann/NNP) left/leave/VBD"))
    assert "would replace this input" in run(*command, path, "-o", path, status=1).stderr
    assert Path(path).read_text() == before


@pytest.mark.parametrize("output", ["all/all.conllu", "all/out/"])
def test_output_that_the_next_run_would_read_is_refused(write, output):
    write("all/a.conllu", tree("nsubj(Ann/NNP) left/leave/VBD"))
    assert "next run would read it" in run("apply", "all", "-o", output, status=1).stderr
    run("apply", "all", "-o", "all/all.tsv")
    assert "cannot be written" in run("apply", "all", "-o", "all.xls", status=2).stderr
