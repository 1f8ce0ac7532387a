import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

function assets(extension: vscode.Uri): vscode.Uri {
  return vscode.Uri.joinPath(extension, 'dist', 'webview');
}

/** A page can load its own bundle and nothing else. Command links stay off. */
export function pageOptions(extension: vscode.Uri): vscode.WebviewOptions {
  return { enableScripts: true, enableForms: false, enableCommandUris: false, localResourceRoots: [assets(extension)] };
}

/** The shell of the page in webview/NAME. `title` and `body` are inserted as they are, so they must be safe HTML. */
export function pageHtml(
  webview: vscode.Webview,
  extension: vscode.Uri,
  name: string,
  title: string,
  body: string = '',
): string {
  const nonce = randomBytes(18).toString('base64');
  const asset = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets(extension), file)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="stylesheet" nonce="${nonce}" href="${asset(`${name}.css`)}">
<link rel="stylesheet" nonce="${nonce}" href="${asset('icons.css')}">
</head>
<body>${body}<script nonce="${nonce}" src="${asset(`${name}.js`)}"></script></body>
</html>`;
}
