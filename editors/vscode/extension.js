// Tells VS Code how to start the debugger. package.json declares all the rest.

const vscode = require("vscode");

exports.activate = (context) => {
  const createDebugAdapterDescriptor = () => {
    return new vscode.DebugAdapterExecutable(vscode.workspace.getConfiguration("moai-host").get("path"), ["dap"]);
  };
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("moai-host", { createDebugAdapterDescriptor }),
  );
};
