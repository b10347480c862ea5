---
- name: Prove the pod network
  ansible.builtin.import_tasks: round.yml
  vars: {proof_may_fail: true}

# The replicas that the first round asked for may have been replaced since.
- name: Prove it against CoreDNS as it is now
  ansible.builtin.include_tasks: round.yml
  vars: {proof_may_fail: false}
  when: _proof_answer.proven is not defined
