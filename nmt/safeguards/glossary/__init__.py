"""Glossary terms: found in the source, shown to the model, and made to agree with their sentence."""
