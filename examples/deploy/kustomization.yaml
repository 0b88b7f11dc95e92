apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - kubernetes/hookcard.yaml
  - kubernetes/valkey.yaml

images:
  - name: hookcard
    newName: registry.example.com/hookcard # where you pushed the Dockerfile's image
    newTag: latest

configMapGenerator:
  - name: hookcard-cards
    files: [cards/orders.yaml]
    options:
      disableNameSuffixHash: true # the running pods reload an edit
