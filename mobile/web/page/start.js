// The front end's entry point.
/** @import { Link } from "./link.js" */

/** @param {Link} link */
export function start(link) {
  document.body.append(link.picture);
  link.listen((news) => {
    if (news.window) document.title = news.window.screen.title;
  });
}
