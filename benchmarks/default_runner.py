"""Serves the event-triggered deployments as Prefect does out of the box, for the dispatch benchmark to compare with."""

from prefect import serve

from lessonflow.deployments.catalogue import shared_deployments

if __name__ == "__main__":
    serve(*shared_deployments())
