---
# `make setup` has linked the checkout as the collection; Molecule would install a copy.
prerun: false
ansible:
  playbooks:
    destroy: ../destroy.yml
verifier:
  name: testinfra
  options:
    # The tests of a file build on each other.
    exitfirst: true
    verbose: true
    durations: "0"
    ansible-inventory: ${MOLECULE_PROJECT_DIRECTORY}/.lab/inventory
scenario:
  # These tests start labs and playbooks themselves, to inject faults while they run.
  test_sequence: [verify, destroy]
