"""Do two claims clash?"""
