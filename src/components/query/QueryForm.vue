<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue'
import {
  FIELD_NAMES,
  type FieldName,
  literal,
  type Operator,
  operatorsOf,
  parseQuery,
  printQuery,
  type Term,
  valuesFor,
  type Vocabulary,
} from '../../logging/client/query-language'
import { t } from '../../ui/i18n'
import AppButton from '../kit/AppButton.vue'
import AppSelect from '../kit/AppSelect.vue'

const SIGNS: Record<Operator, string> = { ':': '=', '>': '>', '>=': '≥', '<': '<', '<=': '≤' }

/** `typed` is the values as they stand in the field, which may end in a comma or a space. */
type TypedTerm = Term & { typed: string }

const props = defineProps<{ vocabulary: Vocabulary }>()
const text = defineModel<string>({ required: true })
const id = useId()

const rows = ref<TypedTerm[]>([])
/** Terms that the form cannot show. They stay in the text, to be corrected there. */
let mistyped: string[] = []
const printed = (): string => [printQuery(rows.value), ...mistyped].join(' ').trim()
watch(
  text,
  (query) => {
    if (query === printed()) return
    const { terms, mistakes } = parseQuery(query)
    mistyped = mistakes.flatMap(({ term }) => term ?? [])
    rows.value = terms.map((term) => ({ ...term, typed: term.values.join(', ') }))
  },
  { immediate: true },
)

function change(row: TypedTerm, changes: Partial<TypedTerm>): void {
  Object.assign(row, changes)
  text.value = printed()
}

function remove(index: number): void {
  rows.value.splice(index, 1)
  text.value = printed()
}

const add = (): unknown =>
  rows.value.push({ field: 'type', operator: ':', negated: false, values: [], typed: '' })

function setField(row: TypedTerm, name: FieldName | ''): void {
  const field = name || null
  change(row, { field, operator: operatorsOf(field)[0], values: [], typed: '' })
}

function setValues(row: TypedTerm, { target }: Event): void {
  const typed = (target as HTMLInputElement).value
  const values = typed.split(/[,，]/).map((value) => value.trim())
  change(row, { typed, values: values.filter(Boolean) })
}

const fields = computed(() => [
  ...FIELD_NAMES.map((value) => ({ value, label: value })),
  { value: '' as const, label: t('query.form.words') },
])

const comparisonOf = ({ negated, operator }: Pick<Term, 'negated' | 'operator'>): string =>
  (negated ? '-' : '') + operator

function comparisons({ field }: TypedTerm): { value: string; label: string }[] {
  const operators = operatorsOf(field)
  const word = field === null ? 'contains' : 'is'
  return [false, true].flatMap((negated) =>
    operators.map((operator) => {
      const sign = negated ? t('query.form.not', { sign: SIGNS[operator] }) : SIGNS[operator]
      const label = operators.length > 1 ? sign : t(`query.form.${word}${negated ? 'Not' : ''}`)
      return { value: comparisonOf({ negated, operator }), label }
    }),
  )
}

/** What is typed so far, completed in each way that its last value can be. */
function suggestions({ field, typed }: TypedTerm): string[] {
  const settled = typed.replace(/[^,]*$/, '').replace(/,$/, ', ')
  return field ? valuesFor(field, props.vocabulary).map((value) => settled + literal(value)) : []
}
</script>

<template>
  <div class="row" role="group" :aria-label="t('query.form.label')">
    <div v-for="(row, index) in rows" :key="index" class="condition">
      <AppSelect
        :label="t('query.form.field')"
        :options="fields"
        :model-value="row.field ?? ''"
        @update:model-value="setField(row, $event)"
      />
      <AppSelect
        :label="t('query.form.comparison')"
        :options="comparisons(row)"
        :model-value="comparisonOf(row)"
        @update:model-value="
          change(row, { negated: $event.startsWith('-'), operator: $event.replace('-', '') as Operator })
        "
      />
      <input
        class="input small"
        autocomplete="off"
        spellcheck="false"
        :list="`${id}-${index}`"
        :value="row.typed"
        :aria-label="t('query.form.value')"
        :placeholder="t('query.form.value')"
        @input="setValues(row, $event)"
      />
      <datalist :id="`${id}-${index}`">
        <option v-for="value in suggestions(row)" :key="value" :value="value" />
      </datalist>
      <AppButton variant="ghost" icon="close" :label="t('query.form.remove')" @click="remove(index)" />
    </div>
    <AppButton variant="ghost" icon="plus" @click="add">{{ t('query.form.add') }}</AppButton>
  </div>
</template>

<style scoped>
.condition {
  display: grid;
  grid-template-columns: 104px 74px minmax(0, 150px) auto;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  --control-height: 26px;
}
.condition :deep(.input) {
  border: 0;
  border-right: 1px solid var(--border);
  border-radius: 0;
}
.condition > :first-child :deep(.input) {
  border-radius: var(--radius) 0 0 var(--radius);
  font-weight: 500;
}
</style>
