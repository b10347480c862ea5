"""Runs every module that has no action plugin of its own; meta/runtime.yml routes them here."""

from ..plugin_utils.node_action import NodeAction


class ActionModule(NodeAction):
    pass
