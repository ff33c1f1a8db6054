// For .ci/lint, which finds the packages through NODE_PATH.
const fs = require('fs');
const {recommended} = require('@eslint/js').configs;
const globals = require('globals');

// The page scripts are joined into one, so each sees what the others declare.
const folder = 'browser/page/scripts';
const shared = fs.readdirSync(`${__dirname}/${folder}`).flatMap(file => [
  ...fs.readFileSync(`${__dirname}/${folder}/${file}`, 'utf8')
      .matchAll(/^(?:const|let|class|(?:async )?function) (\w+|\{.*?\})/gm),
].flatMap(([, names]) => names.match(/\w+/g)).map(name => [name, 'writable']));

module.exports = [
  recommended,
  {ignores: [`${folder}/*`], languageOptions: {sourceType: 'commonjs', globals: globals.node}},
  {
    files: [`${folder}/*.js`],
    languageOptions: {
      sourceType: 'script',
      globals: {...globals.browser, ...Object.fromEntries(shared), getEventListeners: 'readonly'},
    },
    rules: {
      'no-redeclare': ['error', {builtinGlobals: false}],
      'no-unused-vars': ['error', {vars: 'local'}],
    },
  },
];
