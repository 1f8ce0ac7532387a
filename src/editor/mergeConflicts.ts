import * as vscode from 'vscode';

/** The merge editor needs a merge in progress. Markers that were committed by mistake open as text. */
export async function gitSeesConflict(uri: vscode.Uri): Promise<boolean> {
  interface Git {
    enabled: boolean;
    getAPI(version: 1): {
      getRepository(
        uri: vscode.Uri,
      ): { status(): Promise<void>; state: { mergeChanges: { uri: vscode.Uri }[] } } | null;
    };
  }
  const git = await vscode.extensions.getExtension<Git>('vscode.git')?.activate();
  const repository = git?.enabled ? git.getAPI(1).getRepository(uri) : null;
  await repository?.status();
  return repository?.state.mergeChanges.some((change) => change.uri.fsPath === uri.fsPath) ?? false;
}
