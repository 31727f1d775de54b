<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { ShownExample } from '../../analysis/story/shown-findings'
import { howToFix, whatHappened } from '../../phrasing/findings'
import SentenceText from '../instruction/SentenceText.vue'
import SourceLink from '../instruction/SourceLink.vue'
import SourceLines from '../story/SourceLines.vue'
import FindingEvidence from './FindingEvidence.vue'
import ProofPicture from './ProofPicture.vue'
import RacePicture from './RacePicture.vue'

defineProps<{ example: ShownExample }>()
const { t } = useI18n()
</script>

<template>
  <div class="stack">
    <div>
      <p class="sentence"><SentenceText :of="whatHappened(example)" /></p>
      <SourceLink v-if="example.callSource" class="line" :source="example.callSource" />
      <p v-if="example.proof?.lines[1]" class="row muted small">
        {{ t('findings.proof.callers') }}
        <SourceLink
          v-for="(line, index) in example.proof.lines.slice(1)"
          :key="index"
          class="line"
          :source="line"
        />
      </p>
    </div>
    <div class="beside">
      <ProofPicture v-if="example.proof" :proof="example.proof" />
      <RacePicture v-else-if="example.picture" :race="example.picture" />
      <FindingEvidence v-else :example="example" />
      <SourceLines
        v-if="example.callSource"
        :source="example.callSource"
        :outdated="example.outdated"
        faulty
      />
    </div>
    <p class="remedy">
      <strong class="label">{{ t('findings.fix') }}</strong>
      <span><SentenceText :of="howToFix(example)" plain /></span>
    </p>
    <p v-if="example.provoked" class="muted small">
      {{ t('story.finding.repeat') }} <code>frontcpu.provoke({{ JSON.stringify(example.provoked) }})</code>
    </p>
  </div>
</template>

<style scoped>
p {
  overflow-wrap: anywhere;
}
.sentence {
  max-width: 120ch;
  font-size: 14px;
  line-height: 1.55;
}
.line.line {
  margin: 0 0 -4px;
}
strong {
  font-weight: 600;
}
.remedy {
  display: flex;
  gap: var(--space-3);
  padding: var(--space-2) var(--space-3);
  border-radius: var(--radius);
  background: var(--success-soft);
}
.label {
  flex: none;
  color: var(--success);
}
.remedy :deep(code) {
  background: var(--surface);
}
</style>
