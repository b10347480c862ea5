from ansible_collections.evenkeel.k8s.plugins.action.failure import reason


def test_a_task_gives_its_own_message():
    assert reason({"failed": True, "msg": "kubeadm failed\n"}) == "kubeadm failed"


def test_a_loop_gives_the_messages_of_the_items_that_failed():
    items = [{"failed": True, "msg": "6443 is blocked"}, {"msg": "fine"}, {"failed": True, "msg": "2379 is blocked"}]
    assert reason({"msg": "One or more items failed", "results": items}) == "6443 is blocked\n2379 is blocked"
