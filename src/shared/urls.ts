/** A text without the login and the query of anything in it that looks like a URL, be it a valid one or not. */
export function withoutUrlSecrets(text: string): string {
  return text.replace(/(\w\w:\/+)(?:[^\s/]*@)?([^\s?"]*)(?:\?[^\s"]*)?/g, "$1$2");
}
