const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const settings = workspace.getConfiguration("shaderc-rs");
  const server = { command: settings.get("path", "shaderc-rs"), args: ["lsp"] };
  const client = new LanguageClient("shaderc-rs", server, {
    documentSelector: ["glsl", "hlsl"].flatMap((language) =>
      ["file", "untitled"].map((scheme) => ({ language, scheme })),
    ),
    initializationOptions: settings,
    synchronize: { configurationSection: "shaderc-rs" },
  });
  context.subscriptions.push(client);
  await client.start();
};
