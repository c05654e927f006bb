// The browser makes a chart's PNG and PDF from its SVG, since it has fonts for every script.

// 300 dots an inch, at the width of a page's text.
const ENLARGEMENT = 3;

async function png(image, name) {
  const canvas = document.createElement("canvas");
  canvas.width = image.width * ENLARGEMENT;
  canvas.height = image.height * ENLARGEMENT;
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
  link.download = `${name}.png`;
  link.click();
}

// Prints the chart alone, on a page of its own size.
function pdf(image) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    @page { size: ${image.width}px ${image.height}px; margin: 0; }
    html > img { display: none; }
    @media print {
      :root { color-scheme: light; background: white; }
      body { display: none; }
      html > img { display: block; }
    }`);
  document.adoptedStyleSheets = [sheet];
  document.documentElement.append(image);
  const putBack = () => {
    image.remove();
    document.adoptedStyleSheets = [];
  };
  addEventListener("afterprint", putBack, { once: true });
  print();
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-picture]");
  if (!link) return;
  event.preventDefault();
  const image = new Image();
  image.src = link.href;
  await image.decode();
  ({ png, pdf })[link.dataset.picture](image, link.dataset.name);
});
