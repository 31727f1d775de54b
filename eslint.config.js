import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import globals from 'globals'
import ts from 'typescript-eslint'

const folders = (...names) => `(^|/)(${names.join('|')})(/|$)`

const noPackage = { regex: '^[^.]', message: 'The pipeline and the collector import no package.' }
const noDexie = { regex: '^dexie', message: 'Only logging/storage imports Dexie.' }
const noUiPackage = {
  regex: '^(vue|pinia|echarts|reka-ui|@vueuse)',
  allowTypeImports: true,
  message: 'The library works without the dashboard.',
}
const upward = (...names) => ({
  regex: `^\\..*${folders(...names)}`,
  message: 'Imports run one way: views → components and stores → logging/client → logging → cpu.',
})
const clientOnly = {
  regex: '/logging/(?!client(/|$))',
  allowTypeImports: true,
  message: 'The dashboard reaches the logger through logging/client.',
}
const DASHBOARD = ['views', 'components', 'stores', 'locales']
const aboveLogging = upward(...DASHBOARD, 'demo', 'integrations')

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
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  restrict('src/**', noDexie),
  restrict('src/cpu/**', noPackage, aboveLogging, upward('logging')),
  restrict('src/logging/**', noDexie, noUiPackage, aboveLogging),
  restrict('src/logging/{collector,segment}/**', noPackage, aboveLogging),
  restrict('src/logging/storage/**', noUiPackage, aboveLogging),
  restrict('src/{demo,integrations}/**', noDexie, noUiPackage, upward(...DASHBOARD)),
  restrict('src/stores/**', noDexie, clientOnly, upward('views', 'components')),
  restrict('src/components/**', noDexie, clientOnly, upward('views', 'stores')),
  restrict('src/views/**', noDexie, clientOnly),
)
