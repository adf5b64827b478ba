"""Does a site's policy match the third parties that it loads?"""
