---
# Failures from the field, injected while the playbooks run.
scenario: {name: faults}
