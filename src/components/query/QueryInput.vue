<script setup lang="ts">
import { computed, nextTick, ref, useId, useTemplateRef, watch } from 'vue'
import { completeQuery, type Mistake, type Vocabulary } from '../../logging/client/query-language'
import { t } from '../../ui/i18n'
import { isComposing } from '../../ui/keys'
import AppButton from '../kit/AppButton.vue'
import AppIcon from '../kit/AppIcon.vue'

const props = defineProps<{ mistakes: Mistake[]; vocabulary: Vocabulary }>()
const text = defineModel<string>({ required: true })
const emit = defineEmits<{ submit: [] }>()
const id = useId()
const input = useTemplateRef('input')

const caret = ref(0)
const scrolled = ref(0)
const suggesting = ref(false)
const active = ref(-1)
// The words are taken when the list opens, so that live data does not reorder it.
let words = props.vocabulary
watch([suggesting, () => props.vocabulary], ([now], [before]) => {
  if (!now || !before || !words.type) words = props.vocabulary
})

const completions = computed(() => completeQuery(text.value, caret.value, suggesting.value ? words : {}))
const options = computed(() => {
  const { start, end, options: all } = completions.value
  return suggesting.value ? all.filter(({ insert }) => insert !== text.value.slice(start, end)) : []
})

/** A word that is still being typed, and can still come right, is no mistake yet. */
const mistake = computed(() =>
  props.mistakes.find(
    ({ start, end }) => !(options.value.length > 0 && start <= caret.value && caret.value <= end),
  ),
)

function track(): void {
  caret.value = input.value?.selectionStart ?? 0
  scrolled.value = input.value?.scrollLeft ?? 0
}

function typed(): void {
  text.value = input.value?.value ?? ''
  suggesting.value = true
  active.value = -1
  track()
}

async function replace({ start, end }: { start: number; end: number }, insert: string): Promise<void> {
  text.value = text.value.slice(0, start) + insert + text.value.slice(end)
  caret.value = start + insert.length
  active.value = -1
  await nextTick()
  input.value?.focus()
  input.value?.setSelectionRange(caret.value, caret.value)
}

function accept(index: number): void {
  const { field, end } = completions.value
  const space = field !== null && end === text.value.length ? ' ' : ''
  void replace(completions.value, options.value[index].insert + space)
  suggesting.value = field === null
}

function move(by: number): void {
  const count = options.value.length
  if (count > 0) active.value = active.value < 0 && by < 0 ? count - 1 : (active.value + by + count) % count
  suggesting.value = true
  document.getElementById(`${id}-${active.value}`)?.scrollIntoView({ block: 'nearest' })
}

function confirm(event: KeyboardEvent): void {
  if (isComposing(event)) return
  if (options.value[active.value]) {
    event.preventDefault()
    accept(active.value)
  } else if (event.key === 'Enter') {
    suggesting.value = false
    emit('submit')
  }
}

function escape(): void {
  if (options.value.length > 0) suggesting.value = false
  else input.value?.blur()
}

function clear(): void {
  text.value = ''
  emit('submit')
}
</script>

<template>
  <div>
    <div class="box">
      <AppIcon class="muted glass" name="search" />
      <input
        ref="input"
        class="input mono"
        role="combobox"
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        aria-autocomplete="list"
        aria-keyshortcuts="/"
        :value="text"
        :placeholder="t('query.placeholder')"
        :aria-label="t('query.text')"
        :aria-expanded="options.length > 0"
        :aria-controls="id"
        :aria-activedescendant="options[active] && `${id}-${active}`"
        :aria-invalid="mistake !== undefined"
        :aria-describedby="mistake && `${id}-mistake`"
        @input="typed"
        @click="(track(), (suggesting = text === ''))"
        @keyup="track"
        @scroll="track"
        @blur="suggesting = false"
        @keydown.down.prevent="move(1)"
        @keydown.up.prevent="move(-1)"
        @keydown.enter="confirm"
        @keydown.tab="confirm"
        @keydown.esc="escape"
      />
      <div v-if="mistake" class="underlay mono" aria-hidden="true">
        <span :style="{ marginLeft: `${-scrolled}px` }"
          >{{ text.slice(0, mistake.start) }}<mark>{{ text.slice(mistake.start, mistake.end) }}</mark></span
        >
      </div>
      <AppButton
        v-if="text"
        class="clear"
        variant="ghost"
        icon="close"
        :label="t('query.clear')"
        @click="clear"
      />
      <ul
        v-show="options.length > 0"
        :id="id"
        class="popup"
        role="listbox"
        :aria-label="t('query.suggestions')"
        @mousedown.prevent
      >
        <li
          v-for="({ label, insert }, index) in options"
          :id="`${id}-${index}`"
          :key="insert"
          role="option"
          :aria-selected="index === active"
          @click="accept(index)"
        >
          <span class="mono truncate">{{ label }}</span>
          <span v-if="completions.field === null" class="muted small truncate">
            {{ t(`query.field.${label.replace(/\..*/, '')}`) }}
          </span>
        </li>
      </ul>
    </div>
    <div v-if="mistake" :id="`${id}-mistake`" class="row small mistake" role="alert">
      <span class="danger">{{
        t(`query.mistake.${mistake.kind}`, { text: mistake.text, field: mistake.field })
      }}</span>
      <AppButton v-if="mistake.suggestion" @click="replace(mistake, mistake.suggestion)">
        {{ t('query.useInstead', { word: mistake.suggestion }) }}
      </AppButton>
    </div>
  </div>
</template>

<style scoped>
.box {
  position: relative;
}
.glass {
  position: absolute;
  top: 10px;
  left: 11px;
}
.box input {
  width: 100%;
  height: 34px;
  padding: 0 32px;
  font-size: var(--text-md);
}
input::placeholder {
  font-family: var(--font);
}
input[aria-invalid='true'] {
  border-color: var(--danger);
  outline-color: var(--danger);
}
.underlay {
  position: absolute;
  inset: 0 33px;
  overflow: hidden;
  color: transparent;
  font-size: var(--text-md);
  line-height: 34px;
  white-space: pre;
  pointer-events: none;
}
mark {
  background: color-mix(in srgb, var(--danger) 14%, transparent);
  color: transparent;
  text-decoration: underline wavy var(--danger);
  text-underline-offset: 3px;
}
.box .clear {
  position: absolute;
  top: 3px;
  right: 3px;
}
ul {
  position: absolute;
  top: 38px;
  width: min(100%, 460px);
  max-height: 292px;
  padding: var(--space-1);
  overflow: auto;
}
li {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: var(--space-4);
  height: 28px;
  padding: 0 var(--space-2);
  border-radius: 4px;
  cursor: pointer;
}
li:hover,
li[aria-selected='true'] {
  background: var(--accent-soft);
}
.mistake {
  min-height: var(--control-height);
  margin-top: var(--space-1);
  overflow-wrap: anywhere;
}
</style>
