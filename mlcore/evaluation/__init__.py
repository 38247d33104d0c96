"""How good is a model, or a map?"""
