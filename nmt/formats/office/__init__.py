"""What DOCX, PPTX, XLSX and ODT share: the walk through a file, and one way from runs to blocks and back."""
