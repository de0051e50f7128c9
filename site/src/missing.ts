/** Files are named by their content, so an update of the site takes away those that an open page still asks for. */
export function missingFile(name: string): string {
  return `The file ${name} did not load. The site may have been updated, or the network is down. Reload the page.`;
}
