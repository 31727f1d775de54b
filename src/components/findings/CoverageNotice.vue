<script setup lang="ts">
import { computed } from 'vue'
import type { Coverage } from '../../analysis/overview/coverage'
import { formatCount } from '../../ui/format'
import { t } from '../../ui/i18n'
import AppNotice from '../kit/AppNotice.vue'

const { coverage } = defineProps<{ coverage: Coverage }>()

const skipped = computed(() =>
  coverage.skipped.flatMap(({ source, ...counts }) =>
    Object.entries(counts)
      .filter(([, count]) => count > 0)
      .map(([what, count]) => t(`story.coverage.${what}`, { source, count: formatCount(count) }, count)),
  ),
)
</script>

<template>
  <AppNotice
    v-if="coverage.unhooked.length + skipped.length > 0"
    :tone="coverage.unhooked.length > 0 ? 'warning' : 'info'"
  >
    <p v-for="{ source, version, reason } in coverage.unhooked" :key="source">
      <strong>{{
        source === 'causes'
          ? t('story.coverage.noCauses')
          : t('story.coverage.unhooked', { source: `${source} ${version ?? ''}`.trim() })
      }}</strong>
      {{ reason && t(`story.coverage.reason.${reason}`) }}
    </p>
    <p v-if="skipped.length > 0">{{ t('story.coverage.title') }} {{ skipped.join(' ') }}</p>
  </AppNotice>
</template>
