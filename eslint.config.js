import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import globals from 'globals'
import ts from 'typescript-eslint'
import imports from './scripts/eslint-imports.js'

const LOGGING = ['logging', 'capture', 'model']
const SCREEN = ['ui', 'wording', 'locales', 'demo', 'logging', 'model']
const LAYERS = {
  model: [],
  capture: ['model'],
  cpu: ['capture', 'model'],
  sources: ['capture', 'model'],
  demo: ['cpu', 'capture', 'model'],
  // What if replays a recording through the pipeline's own scheduler.
  'logging/analysis/what-if': [...LOGGING, 'cpu'],
  logging: ['capture', 'model'],
  wording: ['locales', 'logging', 'model'],
  locales: ['wording', 'logging', 'model'],
  ui: ['wording', 'locales', 'logging', 'model'],
  stores: [...SCREEN, 'capture'],
  components: [...SCREEN, 'cpu/network'],
  views: [...SCREEN, 'components', 'stores'],
  page: [...LOGGING, 'sources', 'wording', 'locales'],
  node: [...LOGGING, 'page', 'sources', 'wording', 'locales'],
}

const noPackage = { regex: '^[^.]', message: 'The model, the pipeline and the collector import no package.' }
const noDexie = { regex: '^dexie', message: 'Only logging/storage imports Dexie.' }
const noUiPackage = {
  regex: '^(vue|pinia|echarts|reka-ui|@vueuse)',
  allowTypeImports: true,
  message: 'The library works without the dashboard.',
}
const clientOnly = {
  regex: '/logging/(?!client(/|$))',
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
      'imports/layers': ['error', LAYERS],
    },
  },
  { files: ['examples/**/*.{jsx,vue}'], rules: { 'vue/multi-word-component-names': 'off' } },
  restrict('src/**', noDexie),
  restrict('src/{logging,demo,sources,capture,page,node,wording}/**', noDexie, noUiPackage),
  restrict('src/{model,cpu,logging/collector,logging/segment}/**', noPackage),
  restrict('src/logging/storage/**', noUiPackage),
  restrict('src/{stores,components,views}/**', noDexie, clientOnly),
)
