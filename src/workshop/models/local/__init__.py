"""`WORKSHOP_MODEL=local`: a real model on this computer, served by llama.cpp."""
