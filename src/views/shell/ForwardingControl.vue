<script setup lang="ts">
import { computed } from 'vue'
import { t } from '../../ui/i18n'
import AppButton from '../../components/kit/AppButton.vue'
import { useForwardingStore } from '../../stores/forwarding'
import ForwardingDialog from './ForwardingDialog.vue'

const forwarding = useForwardingStore()
const statuses = computed(() => [forwarding.status, forwarding.writerStatus].filter(Boolean))
const troubled = computed(() => statuses.value.some((status) => status?.problem || status?.dropped))
</script>

<template>
  <AppButton
    v-if="statuses.length > 0"
    variant="ghost"
    :icon="troubled ? 'warning' : 'arrow-right'"
    :label="t(troubled ? 'forwarding.troubled' : 'forwarding.on')"
    :style="troubled ? { color: 'var(--warning)' } : undefined"
    @click="forwarding.dialogOpen = true"
  >
    <span class="name">{{ t('forwarding.on') }}</span>
  </AppButton>
  <ForwardingDialog v-if="forwarding.dialogOpen" />
</template>

<style scoped>
@media (max-width: 1000px) {
  .name {
    display: none;
  }
}
</style>
