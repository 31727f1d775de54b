<script setup lang="ts">
import { computed } from 'vue'
import type { ShownReport } from '../../analysis/story/shown-findings'
import { counted, t } from '../../ui/i18n'
import { doubtSentence, verdictSentence } from '../../phrasing/findings'
import { paragraph, textOf } from '../../phrasing/sentence'
import AppButton from '../kit/AppButton.vue'
import AppIcon from '../kit/AppIcon.vue'
import PanelLink from '../kit/PanelLink.vue'
import FindingLines from './FindingLines.vue'

const MAX_SHOWN = 4

const { report } = defineProps<{ report: ShownReport | undefined; provokable?: boolean }>()
const emit = defineEmits<{ provoke: [] }>()

const worst = computed(
  () => report?.groups.slice(0, MAX_SHOWN).map((group) => ({ ...group, example: group.examples[0] })) ?? [],
)
const others = computed(() => (report?.groups.length ?? 0) - worst.value.length)
const hasNoCurrentError = computed(
  () =>
    report?.pending === 0 &&
    report.groups.every(({ severity, outdated }) => severity !== 'error' || outdated),
)
const isClear = computed(
  () =>
    report?.pending === 0 &&
    report.verdict.outcome === 'clean' &&
    report.checks.every(({ ran }) => ran === 'fully'),
)
const answer = computed(() =>
  report
    ? textOf(paragraph([verdictSentence(report), ...report.verdict.doubts.slice(0, 1).map(doubtSentence)]))
    : t('findings.lead.checking'),
)
</script>

<template>
  <section class="card" :aria-label="t('common.nav.findings')">
    <FindingLines v-if="worst.length > 0" :findings="worst" leading />
    <div class="verdict" :class="{ 'small muted': worst.length > 0 }">
      <AppIcon
        v-if="worst.length === 0"
        :class="isClear ? 'clear' : 'muted'"
        :name="isClear ? 'check' : 'info'"
      />
      <p>{{ answer }}</p>
      <PanelLink class="small" panel="findings">{{
        others > 0
          ? counted('story.finding.more', others)
          : t(worst.length > 0 ? 'common.viewAll' : 'findings.checks')
      }}</PanelLink>
    </div>
    <div v-if="provokable && hasNoCurrentError" class="verdict small muted">
      <p>{{ t('story.finding.tryProvoking') }}</p>
      <AppButton icon="shuffle" aria-haspopup="dialog" @click="emit('provoke')">{{
        t('story.provoke.title')
      }}</AppButton>
    </div>
  </section>
</template>

<style scoped>
section {
  overflow: hidden;
}
.verdict {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  padding: var(--space-2) var(--space-4);
}
ul + .verdict,
.verdict + .verdict {
  padding-block: var(--space-1);
  border-top: 1px solid var(--border);
}
p {
  flex: 1;
}
a {
  line-height: 24px;
  white-space: nowrap;
}
.clear {
  color: var(--success);
}
</style>
