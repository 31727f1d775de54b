<script setup lang="ts">
import { t } from '../../ui/i18n'
import EmptyState from '../../components/kit/EmptyState.vue'

/** Stands in for a panel whose code is on its way, or has failed to come. */
defineProps<{ error?: Error }>()
</script>

<template>
  <EmptyState v-if="error" role="alert" :title="t('shell.unloaded')" :hint="t('shell.unloadedHint')" />
  <EmptyState v-else class="waiting" aria-busy="true" :title="t('common.loading')" />
</template>
