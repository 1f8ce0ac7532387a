// Decision records, laid out as each tool does.

export function nygard(title: string, status: string, decision = 'We will do so.', date = '2024-03-01') {
  return `# ${title}

Date: ${date}

## Status

${status}

## Context

The shop has outgrown its first server.

## Decision

${decision}

## Consequences

There is more to run.
`;
}

function madrBody(options: string[], because: string) {
  return `## Context and Problem Statement

Two teams need the same answer.

## Considered Options

${options.map((option) => `* ${option}`).join('\n')}

## Decision Outcome

Chosen option: "${options[0]}", because ${because}

### Consequences <!-- optional -->

* Good, because it is known
`;
}

/** MADR 2 and log4brains. */
export function bulleted(title: string, status: string, options: string[], links = '', date = '2024-05-02') {
  const fields = `- Status: ${status} <!-- optional -->\n- Deciders: Ada\n- Date: ${date}`;
  return `# ${title}\n\n${fields}\n\n${madrBody(options, 'we run it already.')}${links && `\n## Links\n\n- ${links}\n`}`;
}

/** MADR 3 and 4. */
export function withFrontMatter(title: string, matter: string, options: string[]) {
  return `---\n${matter}\n---\n\n# ${title}\n\n${madrBody(options, 'it is the cheapest.')}`;
}
