<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue'
import { type Card, COLUMNS, DAYS, type Demo, type DemoState, nextPoints } from '../../demo'
import { i18n, t } from '../../ui/i18n'
import { isComposing } from '../../ui/keys'
import AppBadge from '../kit/AppBadge.vue'
import AppIcon from '../kit/AppIcon.vue'

const props = defineProps<{ board: DemoState }>()
/** `action` dispatches one instruction and returns its id. `quietly` does not open its trace. */
const emit = defineEmits<{ act: [action: (demo: Demo) => string, quietly?: boolean] }>()
const { locale } = i18n.global

const text = ref('')
const find = (quietly: boolean): void => emit('act', (demo) => demo.search(text.value), quietly)
watch(text, (typed) => typed && find(true))

const cards = computed(() => {
  const { tasks, search } = props.board
  return text.value && search ? tasks.filter(({ id }) => search.ids.includes(id)) : tasks
})

const after = <Item,>(items: readonly Item[], item: Item): Item =>
  items[(items.indexOf(item) + 1) % items.length]

function advance({ id, column }: Card): void {
  const next = after(COLUMNS, column)
  emit('act', (demo) => (next === 'done' ? demo.completeTask(id) : demo.moveTask(id, next)))
}

const title = ref('')
const list = useTemplateRef('list')
let adding: string | undefined
function add(): void {
  const typed = title.value.trim()
  if (!typed) return
  adding = typed
  // A search would hide the new task.
  title.value = text.value = ''
  emit('act', (demo) => demo.createTask(typed))
}
watch(
  () => props.board.tasks.at(-1),
  (last) => {
    if (!last || last.title !== adding) return
    list.value?.lastElementChild?.scrollIntoView({ block: 'nearest' })
    adding = undefined
  },
  { flush: 'post' },
)

function remove({ id }: Card, { currentTarget, detail }: MouseEvent): void {
  // The next task has moved under the pointer by the second click of a double click.
  if (detail > 1) return
  const line = (currentTarget as Element).closest('li')
  const neighbour = line?.nextElementSibling ?? line?.previousElementSibling
  ;(neighbour?.querySelector<HTMLElement>('.delete') ?? list.value)?.focus()
  emit('act', (demo) => demo.deleteTask(id))
}
</script>

<template>
  <div class="board">
    <div class="inputs">
      <input
        v-model="title"
        class="input"
        :placeholder="t('demo.board.add')"
        :aria-label="t('demo.board.add')"
        @keydown.enter="isComposing($event) || add()"
      />
      <input
        v-model="text"
        class="input"
        type="search"
        :placeholder="t('demo.board.search')"
        :aria-label="t('demo.board.search')"
        @keydown.enter="isComposing($event) || find(false)"
      />
    </div>
    <p v-if="cards.length === 0" class="muted" role="status">
      {{ t(text ? 'demo.board.noMatch' : 'demo.board.empty') }}
    </p>
    <ul ref="list" tabindex="-1" :aria-label="t('demo.board.tasks')">
      <li
        v-for="card in cards"
        :key="card.id"
        v-memo="[card.title, card.column, card.day, card.points, card.pending, card.stale, locale]"
        :class="{ pending: card.pending }"
        :title="card.pending ? t('demo.board.pending') : undefined"
      >
        <span class="truncate name" :title="`task:${card.id} ${card.title}`">{{ card.title }}</span>
        <AppBadge v-if="card.stale" tone="danger" :title="t('demo.board.staleHint')">{{
          t('demo.board.stale')
        }}</AppBadge>
        <button
          type="button"
          class="chip column"
          :class="card.column"
          :title="t('demo.board.move')"
          @click="advance(card)"
        >
          {{ t(`demo.column.${card.column}`) }}
        </button>
        <button
          type="button"
          class="chip day"
          :title="t('demo.board.schedule')"
          @click="emit('act', (demo) => demo.scheduleTask(card.id, after(DAYS, card.day)))"
        >
          {{ t(`demo.day.${card.day}`) }}
        </button>
        <button
          type="button"
          class="chip num"
          :title="t('demo.board.points')"
          @click="emit('act', (demo) => demo.updateTask(card.id, { points: nextPoints(card.points) }))"
        >
          {{ card.points }}
        </button>
        <button
          type="button"
          class="chip delete"
          :aria-label="t('demo.board.delete', { title: card.title })"
          :title="t('demo.board.delete', { title: card.title })"
          @keydown.enter="$event.repeat && $event.preventDefault()"
          @click="remove(card, $event)"
        >
          <AppIcon name="trash" :size="12" />
        </button>
      </li>
    </ul>
  </div>
</template>

<style scoped>
.board {
  display: flex;
  flex-direction: column;
  gap: var(--space-2);
  font-size: var(--text-sm);
}
.inputs {
  display: grid;
  grid-template-columns: 3fr 2fr;
  gap: var(--space-1);
}
ul {
  margin-left: calc(-1 * var(--space-2));
  overflow: hidden auto;
  /* A shadow at the foot while there are more tasks to scroll to. */
  background:
    linear-gradient(to top, var(--surface) 50%, transparent) bottom / 100% 32px no-repeat local,
    linear-gradient(to top, var(--border-strong), transparent) bottom / 100% 12px no-repeat scroll;
}
li {
  display: flex;
  align-items: center;
  gap: 2px;
  height: 28px;
  padding-left: 6px;
  border-left: 2px solid transparent;
}
.pending {
  border-left-color: var(--stage-EX);
}
.name {
  flex: 1;
}
.chip {
  flex: none;
  min-width: 24px;
  height: 24px;
  border-radius: 4px;
  color: var(--text-muted);
  font-size: var(--text-xs);
}
.column {
  width: 46px;
  background: var(--surface-sunken);
  font-weight: 500;
}
.doing {
  background: var(--accent-soft);
  color: var(--accent);
}
.done {
  background: var(--success-soft);
  color: var(--success);
}
.day {
  width: 32px;
}
.chip:hover {
  box-shadow: inset 0 0 0 1px var(--border-strong);
}
</style>
