import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import globals from 'globals'
import ts from 'typescript-eslint'
import imports from './scripts/eslint-imports.js'

/** A folder of src imports only from those before it. */
const FOLDERS = [
  ...['model', 'words', 'redaction', 'transform', 'capture', 'sources', 'cpu', 'demo'],
  ...['recording', 'checks', 'query', 'analysis', 'formats', 'phrasing', 'logging'],
  ...['page', 'hunt', 'node', 'ui', 'components', 'stores', 'views'],
]

const noPackage = { regex: '^[^.]', message: 'The model, the pipeline and the collector import no package.' }
const noDexie = { regex: '^dexie', message: 'Only logging/storage imports Dexie.' }
const noUiPackage = {
  regex: '^(vue|pinia|echarts|reka-ui|@vueuse)',
  allowTypeImports: true,
  message: 'The library works without the dashboard.',
}
const clientOnly = {
  regex: '\\.\\./(recording|checks|query|analysis|formats|logging(?!/client(/|$)))/(?!.*\\.vue$)',
  allowTypeImports: true,
  message: 'The dashboard reaches the logger through logging/client.',
}

const restrict = (files, ...patterns) => ({
  files: [files],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
})

export default ts.config(
  { ignores: ['**/dist', 'test-results'] },
  js.configs.recommended,
  ts.configs.strict,
  vue.configs['flat/recommended'],
  prettier,
  {
    languageOptions: {
      globals: { ...globals.browser, ...globals.node },
      parserOptions: { parser: ts.parser },
    },
    rules: {
      'vue/no-v-html': 'error',
      'vue/require-default-prop': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**'],
    plugins: { imports },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'imports/no-circle': 'error',
      'imports/layers': ['error', FOLDERS],
    },
  },
  { files: ['examples/**/*.{jsx,vue}'], rules: { 'vue/multi-word-component-names': 'off' } },
  restrict('src/**', noDexie),
  restrict(`src/{${FOLDERS.slice(0, FOLDERS.indexOf('ui'))}}/**`, noDexie, noUiPackage),
  restrict('src/{model,cpu,capture/collector,recording/segment}/**', noPackage),
  restrict('src/logging/storage/**', noUiPackage),
  restrict('src/{stores,components,views}/**', noDexie, clientOnly),
)
