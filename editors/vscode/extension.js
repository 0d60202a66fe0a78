// Starts `grew-srl lsp`, which does all the work.
const os = require("os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  // The setting is the program's path, or a whole command line as a list.
  const [program, ...rest] = [vscode.workspace.getConfiguration("grew-srl").get("command")].flat();
  const command = (program || "grew-srl").replace(/^~(?=[\\/])/, () => os.homedir());
  const args = rest.length ? rest : ["lsp"];
  client = new LanguageClient("grew-srl", "grew-srl", { command, args }, {
    documentSelector: ["file", "untitled"].flatMap((scheme) => [
      { scheme, language: "grs" },
      { scheme, language: "grs-samples" },
    ]),
    synchronize: { fileEvents: vscode.workspace.createFileSystemWatcher("**/*.{grs,samples,tsv}") },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot run "${command}". Install grew-srl with its extra "editor", and put its full path in the setting grew-srl.command.`,
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
