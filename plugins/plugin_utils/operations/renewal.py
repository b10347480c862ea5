"""`renew_certs`."""

from ..run import certificates, views
from .work import Request, Work, member_views, running_cluster


def renew(request: Request) -> Work:
    plan = running_cluster(request)
    labels = [label for label in plan.members if "cluster" in plan.hosts[label].seen]
    work = Work(views.cluster_view(request.cluster, plan), member_views(request.cluster, plan, labels))
    for label, node in work.nodes.items():
        node["static_pods"] |= {"components": [], "renew": True, "reissue": False}
        work.warnings += certificates.beyond_renewal(plan.hosts[label])
    for label in set(request.cluster["control_planes"]).intersection(request.inventory["limit"]).difference(labels):
        reason = request.seen[label].get("error") or request.seen[label].get("trouble") or "It is no member."
        work.problems[label] = f"Its certificates were not renewed. {reason}"
    work.stages = {"renew": labels, "settle_cluster": labels[:1]}
    return work
