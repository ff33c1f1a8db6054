// The baseline of bench/browser.py: the same tasks, by a script that already knows the selectors.
// Reads one "TASK URL" per line, and answers each with a line once its result is on the page.
const readline = require('readline');
const [playwright, executablePath] = process.argv.slice(2);
const {chromium} = require(playwright);

const tasks = {
  async httpbin(page) {
    await page.fill('[name=firstname]', 'Ada');
    await page.fill('[name=lastname]', 'Byron');
    await page.click('[type=submit]');
    await page.waitForSelector('pre');
  },
  async enquiry(page) {
    await page.fill('[name=guest]', 'Ada');
    await page.fill('[name=phone]', '555 0100');
    await page.fill('[name=email]', 'ada@example.test');
    await page.check('[value=terrace]');
    await page.check('[value=flowers]');
    await page.fill('[name=arrival]', '19:30');
    await page.fill('[name=wishes]', 'Quiet');
    await page.click('button');
    await page.waitForSelector('h1');
  },
  async shop(page) {
    await page.selectOption('[name=category]', 'Office');
    await page.click('select ~ button, label ~ button');
    await page.waitForURL(/Office/);
    await page.click('[value="Desk lamp"]');
    await page.click('[href="/checkout"]');
    await page.fill('[name=name]', 'Ada');
    await page.fill('#street', '1 Quay');
    await page.selectOption('[name=country]', 'jp');
    await page.fill('[name=card]', '4242424242424242');
    await page.check('[value=express]');
    await page.click('[for=terms]', {position: {x: 4, y: 4}});
    await page.click('button');
    await page.waitForSelector('h1');
  },
  async catalogue(page) {
    await page.click('[onclick="add(257)"]');
    await page.waitForSelector('[role=status]:not(:empty)');
  },
};

(async () => {
  const browser = await chromium.launch({executablePath, args: ['--disable-gpu']});
  const page = await browser.newPage();
  for await (const line of readline.createInterface({input: process.stdin})) {
    const [task, url] = line.split(' ');
    await page.goto(url);
    await tasks[task](page);
    console.log('done');
  }
  await browser.close();
})();
