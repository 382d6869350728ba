from .cli import serve

serve(prog_name="sttt serve")
