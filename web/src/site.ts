// What the operator says of this server. The server writes it into the page's head.

export const siteName = document.querySelector<HTMLMetaElement>('#site-name')?.content;

/** The server has left nothing in it that runs or loads. */
export const aboutText = document.querySelector<HTMLTemplateElement>('#about-text')?.content;
