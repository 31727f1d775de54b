<script setup lang="ts">
import { computed, onMounted, useTemplateRef, watch } from 'vue'
import DemoSettingsForm from '../../components/demo/DemoSettingsForm.vue'
import TaskBoard from '../../components/demo/TaskBoard.vue'
import AppButton from '../../components/kit/AppButton.vue'
import AppMenu from '../../components/kit/AppMenu.vue'
import InstructionLink from '../../components/kit/InstructionLink.vue'
import StatusBadge from '../../components/kit/StatusBadge.vue'
import type { MenuGroup } from '../../components/kit/types'
import { type Demo, type DemoSettings, OUTCOMES, resolveSettings } from '../../demo'
import { useDemoStore } from '../../stores/demo'
import { useLoggerStore } from '../../stores/logger'
import { useOpenRecordingStore } from '../../stores/open-recording'
import { alreadyReported } from '../../stores/tasks'
import { useUrlStore } from '../../stores/url'
import { counted, t } from '../../ui/i18n'
import { isComposing } from '../../ui/keys'
import { useReturnedFocus } from '../shell/use-returned-focus'

const SIZES = [10_000, 100_000, 1_000_000]
const MAX_CLICKS = 3

const demo = useDemoStore()
const logger = useLoggerStore()
const recordings = useOpenRecordingStore()
const url = useUrlStore()

const settings = computed(() => resolveSettings(demo.settings))
const choose = (next: Partial<DemoSettings>, run = demo.running): void =>
  void demo.choose(next, run).catch(alreadyReported)

const pane = useTemplateRef('pane')
useReturnedFocus(pane)
onMounted(() => demo.roomy || pane.value?.focus())
function onEscape(event: KeyboardEvent): void {
  if (demo.roomy || isComposing(event)) return
  event.preventDefault()
  demo.toggleBoard()
}

function act(action: (board: Demo) => string, quietly = false): void {
  if (!demo.board) return
  const id = action(demo.board)
  if (!logger.recording?.own) void recordings.pick()
  if (demo.roomy && !quietly) void url.openInstruction(id)
}
// Where the board covers the panel, it makes way for the trace.
watch(
  () => url.instruction,
  (id) => id && !demo.roomy && demo.toggleBoard(),
)

const more = computed<MenuGroup[]>(() => [
  { items: [{ label: t('demo.reset'), run: () => demo.board?.reset() }] },
  {
    label: t('demo.generate'),
    items: SIZES.map((events) => ({
      label: counted('demo.events', events),
      run: () => void demo.generate({ ...settings.value, events }).catch(alreadyReported),
    })),
  },
])
</script>

<template>
  <aside
    ref="pane"
    tabindex="-1"
    class="demo"
    :class="{ covering: !demo.roomy }"
    :aria-label="t('demo.title')"
    @keydown.esc="onEscape"
  >
    <section class="stack tight">
      <div class="head">
        <h2>{{ t('demo.title') }}</h2>
        <AppButton
          :variant="demo.running ? 'default' : 'primary'"
          :icon="demo.running ? 'stop' : 'play'"
          @click="demo.running ? demo.stop() : choose(settings, true)"
        >
          {{ t(demo.running ? 'demo.stop' : 'demo.start') }}
        </AppButton>
        <AppMenu :groups="more"><AppButton variant="ghost" icon="more" :label="t('demo.more')" /></AppMenu>
        <AppButton variant="ghost" icon="close" :label="t('demo.hide')" @click="demo.toggleBoard" />
      </div>
      <DemoSettingsForm :settings="settings" @change="choose" />
    </section>

    <template v-if="demo.state">
      <section class="stack tight">
        <h3 class="muted small">{{ t('demo.cause') }}</h3>
        <div class="outcomes">
          <AppButton
            v-for="outcome in OUTCOMES"
            :key="outcome"
            :disabled="demo.state.tasks.length === 0"
            @click="act((board) => board.cause(outcome))"
          >
            {{ t(`demo.outcome.${outcome}`) }}
          </AppButton>
        </div>
      </section>
      <section class="stack tasks">
        <TaskBoard :board="demo.state" @act="act" />
      </section>
      <section class="stack tight clicks">
        <h3 class="muted small">{{ t('demo.clicks') }}</h3>
        <p v-if="demo.state.clicks.length === 0" class="muted small">{{ t('demo.noClicks') }}</p>
        <ul v-else>
          <li
            v-for="{ instructionId, type, status } in demo.state.clicks.slice(0, MAX_CLICKS)"
            :key="instructionId"
          >
            <InstructionLink :id="instructionId" :type="type" />
            <StatusBadge :status="status" />
          </li>
        </ul>
      </section>
    </template>
  </aside>
</template>

<style scoped>
.demo {
  position: relative;
  display: flex;
  flex: none;
  flex-direction: column;
  width: 292px;
  overflow: auto;
  outline: none;
  border-right: 1px solid var(--border);
  background: var(--surface);
}
.covering {
  position: absolute;
  z-index: 30;
  inset-block: 0;
  box-shadow: var(--shadow);
}
section {
  padding: var(--space-3) var(--space-3) var(--space-3) var(--space-4);
}
section + section {
  border-top: 1px solid var(--border);
}
.head {
  display: flex;
  align-items: center;
  margin-right: -6px;
}
h2 {
  flex: 1;
}
h3 {
  font-weight: 500;
}
.outcomes {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: var(--space-1);
}
.tasks {
  flex: 1;
  grid-template-rows: minmax(0, 1fr);
  min-height: 200px;
  padding-bottom: 0;
}
/* Its height is fixed, or each action would push the last task out of view. */
.clicks > :last-child {
  height: 72px;
}
.clicks li {
  display: flex;
  align-items: center;
  justify-content: space-between;
  height: 24px;
}
</style>
