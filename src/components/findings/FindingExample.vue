<script setup lang="ts">
import { useId } from 'vue'
import type { ShownExample } from '../../analysis/story/shown-findings'
import { howToFix, whatHappened } from '../../phrasing/findings'
import { t } from '../../ui/i18n'
import SentenceText from '../instruction/SentenceText.vue'
import SourceLink from '../instruction/SourceLink.vue'
import SourceLines from '../story/SourceLines.vue'
import FindingEvidence from './FindingEvidence.vue'
import ProofPicture from './ProofPicture.vue'
import RacePicture from './RacePicture.vue'

defineProps<{ example: ShownExample }>()
const chainId = useId()
</script>

<template>
  <div class="stack">
    <div>
      <p class="sentence"><SentenceText :of="whatHappened(example)" /></p>
      <SourceLink v-if="example.callSource" class="line" :source="example.callSource" />
      <div v-if="example.callChain.length > 0" class="chain muted small">
        <span :id="chainId">{{ t('findings.calls') }}</span>
        <ol :aria-labelledby="chainId">
          <li v-for="(frame, index) in example.callChain" :key="index">
            <SourceLink :source="frame" brief />
          </li>
        </ol>
      </div>
    </div>
    <div class="beside">
      <ProofPicture v-if="example.proof" :proof="example.proof" />
      <RacePicture v-else-if="example.picture" :race="example.picture" />
      <FindingEvidence v-else :example="example" />
      <SourceLines
        v-if="example.callSource"
        :source="example.callSource"
        :time="example.faultTime"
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
.chain,
.chain ol,
.chain li {
  display: flex;
  align-items: baseline;
  gap: 0 var(--space-2);
  min-width: 0;
}
.chain > span {
  flex: none;
}
.chain ol {
  flex-wrap: wrap;
  margin: 0;
  padding: 0;
}
.chain li:not(:last-child)::after {
  content: '→' / '';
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
