# Model-labelled. README.md says what each key means.
parties:
  outbrain.com:
    policy: contrib/Outbrain
    takes: [ip_and_device_ids, computer_information, cookies, online_activities, location]
  # No capture has Taboola, so its policy stands in for this exchange's.
  rubiconproject.com:
    policy: contrib/Taboola
    takes: [ip_and_device_ids, computer_information, cookies, online_activities, location]
  cloudflare.com:
    policy: contrib/Cloudflare
    takes: [ip_and_device_ids, computer_information, cookies, online_activities]

sent_coordinates:
  bbc-2016: [adsrvr.org]

development:
  - {policy: contrib/WinEveryGame, discloses: [advertising], never_mentions: [location]}
  - {policy: contrib/Jottacloud, denies: [advertising, analytics], never_mentions: [location]}
  - {policy: contrib/Feddit, never_mentions: [cookies, location]}
  - {policy: contrib/Polyfill.io, never_mentions: [cookies]}
  - {policy: contrib/sourcehut, denies: [advertising, analytics]}
  - {policy: contrib/Savetz Publishing, discloses: [advertising]}
  - {policy: contrib/Tildes, denies: [advertising, analytics], never_mentions: [location]}
  - {policy: contrib/timeanddate.com, discloses: [advertising]}
  - {policy: contrib/ProtonVPN, denies: [advertising, analytics]}
  - {policy: contrib/Qiwi.gg, discloses: [advertising], never_mentions: [location]}
  - {policy: contrib/ucla.edu, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: contrib/Arweave, never_mentions: [cookies, location]}
  - {policy: contrib/Stadia, never_mentions: [cookies]}
  - {policy: contrib/Project Gutenberg, denies: [advertising, analytics], never_mentions: [computer_information, location]}
  - policy: contrib/Spam.org
    denies: [advertising, analytics]
    never_mentions: [computer_information, online_activities, location]
  - policy: contrib/USA.gov
    discloses: [analytics]
    denies: [advertising]
    never_mentions: [ip_and_device_ids, computer_information, location]
  - {policy: contrib/Signal, never_mentions: [cookies, online_activities, location]}
  - {policy: c3pa/DB/78, never_mentions: [ip_and_device_ids, computer_information, cookies, location]}
  - {policy: contrib/Coolmath4Kids, discloses: [advertising, analytics]}
  - {policy: contrib/PrivacySpy, denies: [advertising, analytics], never_mentions: [cookies]}
  - {policy: contrib/Chayn, never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: contrib/Visible, discloses: [advertising, analytics]}
  - {policy: contrib/The Trade Desk, discloses: [advertising], never_mentions: [location]}
  - {policy: contrib/CommentCaMarche, discloses: [advertising, analytics], never_mentions: [ip_and_device_ids]}
  - {policy: contrib/Thunderbird, never_mentions: [cookies]}
  - {policy: c3pa/WS/12, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: pga/Threads, never_mentions: [location]}
  - {policy: contrib/Solana, discloses: [advertising, analytics]}
  - policy: c3pa/DB/176
    discloses: [advertising, analytics]
    never_mentions: [ip_and_device_ids, computer_information, location]
  - {policy: contrib/The Register, discloses: [advertising, analytics]}
  - {policy: contrib/The Mirror, discloses: [advertising]}
  - {policy: contrib/ProtonMail, denies: [advertising, analytics], never_mentions: [cookies]}
  - {policy: contrib/Hugging Face, discloses: [analytics], denies: [advertising]}
  - {policy: contrib/Alpha Vantage, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: contrib/Windstream, discloses: [advertising, analytics]}
  - {policy: pga/Upscrolled, discloses: [analytics], denies: [advertising]}
  - {policy: c3pa/WS/7, discloses: [analytics]}
  - {policy: c3pa/DB/21, never_mentions: [computer_information, cookies]}
  - {policy: contrib/Streamable, discloses: [advertising, analytics]}
  - {policy: contrib/WPEngine, discloses: [advertising, analytics]}
  - {policy: contrib/IPinfo, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/85, discloses: [advertising, analytics]}
  - {policy: contrib/BBC, discloses: [advertising, analytics], also_loads: [adsrvr.org]}
  - {policy: contrib/Hetzner}
  - {policy: contrib/DeviantArt, discloses: [analytics], never_mentions: [location]}
  - {policy: contrib/VR, discloses: [analytics], never_mentions: [ip_and_device_ids, computer_information]}
  - {policy: contrib/Parler}
  - {policy: c3pa/DB/198, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: contrib/Proctorio, discloses: [analytics], denies: [advertising]}
  - {policy: contrib/OkCupid, discloses: [advertising, analytics], refused: true}
  - {policy: c3pa/WS/40, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: contrib/Bluesky, discloses: [analytics], denies: [advertising]}
  - {policy: c3pa/DB/212, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/118, denies: [advertising]}
  - {policy: contrib/GitLab, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/77, discloses: [advertising, analytics]}
  - {policy: contrib/National Geographic, discloses: [advertising]}
  - {policy: contrib/Coinbase, discloses: [advertising, analytics], refused: true}
  - {policy: c3pa/DB/221, discloses: [advertising, analytics]}
  - {policy: contrib/Wix, discloses: [advertising, analytics]}
  - {policy: contrib/Ikea, discloses: [advertising, analytics]}
  - {policy: contrib/Bolt, discloses: [advertising, analytics]}
  - {policy: contrib/Finnair, discloses: [advertising, analytics]}
  - {policy: contrib/The Reach Group, discloses: [advertising, analytics]}
  - {policy: contrib/Ubiquiti, discloses: [advertising, analytics]}
  - {policy: contrib/The Guardian, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/29, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/96, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/197, discloses: [advertising, analytics]}
  - {policy: contrib/The New York Times, discloses: [advertising, analytics]}
  - {policy: contrib/Shockwave.com, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/123, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/114, discloses: [advertising, analytics], also_loads: [adsrvr.org]}
  - {policy: c3pa/DB/116, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: c3pa/DB/119, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/139, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/154, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/155, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/182, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/196, discloses: [advertising, analytics], refused: true}
  - {policy: c3pa/DB/20, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/22, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/223, discloses: [advertising, analytics]}
  - {policy: c3pa/DB/97, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/100, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/109, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/119, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/128, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/130, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/133, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/137, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/145, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/15, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/156, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/164, discloses: [advertising, analytics], refused: true}
  - {policy: c3pa/WS/165, discloses: [advertising]}
  - {policy: c3pa/WS/18, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/19, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/43, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/51, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/67, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/71, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/74, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/75, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: c3pa/WS/85, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/9, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/91, discloses: [advertising, analytics]}
  - {policy: c3pa/WS/99, discloses: [advertising, analytics]}
  - {policy: contrib/Allrecipes, discloses: [advertising, analytics]}
  - {policy: contrib/Honkai- Star Rail, discloses: [advertising, analytics], refused: true}
  - {policy: contrib/Infolinks, discloses: [advertising, analytics]}
  - {policy: contrib/Mix, discloses: [advertising, analytics]}
  - {policy: contrib/PayPal, discloses: [advertising, analytics]}
  - {policy: contrib/Roblox, discloses: [advertising, analytics]}
  - {policy: contrib/Samsung, discloses: [advertising, analytics]}
  - {policy: contrib/TikTok, discloses: [advertising, analytics]}
  - {policy: contrib/World Market, discloses: [advertising, analytics]}
  - {policy: contrib/Xing, discloses: [advertising, analytics]}
  - {policy: privee-1, discloses: [advertising, analytics], never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: privee-3, discloses: [advertising]}
  - {policy: privee-5, discloses: [analytics], never_mentions: [ip_and_device_ids]}
  - {policy: privee-7, discloses: [advertising]}
  - {policy: privee-9, discloses: [advertising], never_mentions: [ip_and_device_ids]}
  - {policy: privee-11, never_mentions: [computer_information]}
  - {policy: privee-13, discloses: [advertising, analytics]}
  - {policy: privee-15, never_mentions: [computer_information, location], refused: true}
  - {policy: privee-17, discloses: [advertising, analytics]}
  - {policy: privee-19, denies: [advertising], never_mentions: [computer_information, location]}
  - {policy: privee-21, discloses: [advertising, analytics]}
  - {policy: privee-23, discloses: [advertising, analytics]}
  - {policy: privee-25, discloses: [analytics], never_mentions: [computer_information, location]}
  - {policy: privee-27, never_mentions: [ip_and_device_ids, computer_information, online_activities, location]}
  - {policy: privee-29, discloses: [advertising, analytics]}
  - {policy: privee-31, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: privee-33, discloses: [advertising]}
  - {policy: privee-35, discloses: [advertising]}
  - {policy: privee-37, discloses: [advertising, analytics]}
  - {policy: privee-39, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: privee-41, discloses: [advertising, analytics]}
  - {policy: privee-43, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: privee-45, discloses: [advertising],
     never_mentions: [ip_and_device_ids, computer_information, cookies, online_activities, location], refused: true}
  - {policy: privee-47, discloses: [analytics], denies: [advertising], never_mentions: [ip_and_device_ids, location]}
  - {policy: privee-49, discloses: [advertising]}
  - {policy: privee-51, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: privee-53, discloses: [advertising, analytics]}
  - {policy: privee-55, never_mentions: [cookies, location]}
  - {policy: privee-57, discloses: [advertising, analytics]}
  - {policy: privee-59, discloses: [advertising, analytics]}
  - {policy: opp115/20_theatlantic.com, discloses: [advertising, analytics], also_loads: [adsrvr.org]}
  - {policy: opp115/33_nbcuniversal.com, discloses: [advertising, analytics]}
  - {policy: opp115/58_esquire.com, discloses: [advertising, analytics]}
  - {policy: opp115/59_liquor.com, discloses: [advertising], denies: [analytics],
     never_mentions: [computer_information, location]}
  - {policy: opp115/70_meredith.com, discloses: [advertising, analytics]}
  - {policy: opp115/93_pbs.org}
  - {policy: opp115/105_amazon.com, discloses: [advertising, analytics]}
  - {policy: opp115/144_style.com, discloses: [advertising], refused: true}
  - {policy: opp115/164_adweek.com, discloses: [advertising], never_mentions: [location]}
  - {policy: opp115/175_mlb.mlb.com, discloses: [advertising, analytics]}
  - {policy: opp115/202_foodallergy.org, never_mentions: [location]}
  - {policy: opp115/228_gawker.com, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: opp115/303_reddit.com, discloses: [advertising, analytics]}
  - {policy: opp115/320_timeinc.com, discloses: [advertising, analytics]}
  - {policy: opp115/348_walmart.com, discloses: [advertising]}
  - {policy: opp115/359_vikings.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/394_newsbusters.org, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/414_washingtonian.com, discloses: [advertising, analytics],
     never_mentions: [computer_information, location]}
  - {policy: opp115/453_barnesandnoble.com, discloses: [advertising, analytics]}
  - {policy: opp115/456_boardgamegeek.com, discloses: [advertising], denies: [analytics],
     never_mentions: [computer_information, location]}
  - {policy: opp115/503_buffalowildwings.com, never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: opp115/523_usa.gov, discloses: [analytics], denies: [advertising], never_mentions: [location]}
  - {policy: opp115/531_archives.gov, denies: [advertising], refused: true}
  - {policy: opp115/571_abita.com, never_mentions: [computer_information, location]}
  - {policy: opp115/584_communitycoffee.com, never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: opp115/586_cariboucoffee.com, discloses: [advertising], never_mentions: [location]}
  - {policy: opp115/591_google.com, discloses: [advertising]}
  - {policy: opp115/627_dairyqueen.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/635_playstation.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/642_thefreedictionary.com, discloses: [advertising], denies: [analytics],
     never_mentions: [location]}
  - {policy: opp115/676_restaurantnews.com, discloses: [advertising], never_mentions: [computer_information, location]}
  - {policy: opp115/760_si.edu, discloses: [analytics], never_mentions: [location]}
  - {policy: opp115/807_lodgemfg.com, denies: [advertising, analytics],
     never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: opp115/817_ironhorsevineyards.com, discloses: [advertising],
     never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: opp115/856_sciencemag.org, discloses: [analytics], denies: [advertising], never_mentions: [location]}
  - {policy: opp115/883_ted.com, discloses: [advertising, analytics]}
  - {policy: opp115/884_naturalnews.com, denies: [advertising],
     never_mentions: [ip_and_device_ids, computer_information, cookies, online_activities, location]}
  - {policy: opp115/907_earthkam.org, denies: [advertising],
     never_mentions: [ip_and_device_ids, computer_information, cookies], refused: true}
  - {policy: opp115/928_stlouisfed.org, discloses: [analytics], denies: [advertising],
     never_mentions: [ip_and_device_ids, location]}
  - {policy: opp115/988_solarviews.com, discloses: [advertising], never_mentions: [ip_and_device_ids, location]}
  - {policy: opp115/1017_sci-news.com, never_mentions: [ip_and_device_ids, computer_information]}
  - {policy: opp115/1028_redorbit.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/1070_wnep.com, discloses: [advertising]}
  - {policy: opp115/1089_freep.com, discloses: [advertising, analytics]}
  - {policy: opp115/1106_allstate.com, discloses: [advertising, analytics]}
  - {policy: opp115/1205_opensecrets.org, discloses: [advertising, analytics],
     never_mentions: [computer_information, location]}
  - {policy: opp115/1206_dcccd.edu, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/1224_austincc.edu, discloses: [advertising], denies: [analytics], never_mentions: [location]}
  - {policy: opp115/1261_zacks.com,
     never_mentions: [ip_and_device_ids, computer_information, online_activities, location]}
  - {policy: opp115/1264_citizen.org, never_mentions: [computer_information, location]}
  - {policy: opp115/1306_chasepaymentech.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/1468_rockstargames.com, discloses: [advertising, analytics]}
  - {policy: opp115/1539_geocaching.com, discloses: [advertising, analytics], refused: true}
  - {policy: opp115/1545_taylorswift.com, denies: [advertising]}
  - {policy: opp115/1582_msn.com, discloses: [analytics]}
  - {policy: opp115/1636_sidearmsports.com, discloses: [advertising, analytics]}
  - {policy: opp115/1666_wsmv.com, discloses: [advertising, analytics]}
  - {policy: opp115/1673_tulsaworld.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/1694_lids.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/1713_latinpost.com, discloses: [advertising, analytics],
     never_mentions: [computer_information, location]}

test:
  - {policy: opp115/21_imdb.com, discloses: [advertising, analytics], also_loads: [adsrvr.org]}
  - {policy: opp115/26_nytimes.com, discloses: [advertising, analytics]}
  - {policy: opp115/32_voxmedia.com, discloses: [advertising, analytics]}
  - {policy: opp115/82_sheknows.com, discloses: [advertising, analytics]}
  - {policy: opp115/98_neworleansonline.com, discloses: [advertising]}
  - {policy: opp115/133_fortune.com, discloses: [advertising, analytics]}
  - {policy: opp115/135_instagram.com, discloses: [advertising, analytics]}
  - {policy: opp115/186_abcnews.com, discloses: [advertising], refused: true}
  - {policy: opp115/200_washingtonpost.com, discloses: [advertising, analytics]}
  - {policy: opp115/207_reference.com, discloses: [advertising, analytics]}
  - {policy: opp115/325_ocregister.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/331_tgifridays.com, discloses: [advertising],
     never_mentions: [ip_and_device_ids, computer_information]}
  - {policy: opp115/481_fredericknewspost.com, discloses: [advertising], never_mentions: [computer_information]}
  - {policy: opp115/517_kaleidahealth.org,
     never_mentions: [ip_and_device_ids, computer_information, cookies, online_activities]}
  - {policy: opp115/541_ifsa-butler.org, discloses: [advertising], never_mentions: [location]}
  - {policy: opp115/559_www.loc.gov, denies: [advertising], never_mentions: [location]}
  - {policy: opp115/581_coffeereview.com, discloses: [analytics], never_mentions: [location]}
  - {policy: opp115/640_gamestop.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/641_cbsinteractive.com, discloses: [advertising], never_mentions: [ip_and_device_ids, location]}
  - {policy: opp115/652_randomhouse.com, discloses: [advertising, analytics]}
  - {policy: opp115/686_military.com, discloses: [advertising, analytics]}
  - {policy: opp115/701_tangeroutlet.com, denies: [advertising, analytics],
     never_mentions: [ip_and_device_ids, computer_information, cookies, online_activities, location]}
  - {policy: opp115/723_dogbreedinfo.com, discloses: [advertising],
     never_mentions: [ip_and_device_ids, computer_information, location], refused: true}
  - {policy: opp115/744_minecraft.gamepedia.com, discloses: [advertising, analytics]}
  - {policy: opp115/745_eatchicken.com, never_mentions: [ip_and_device_ids, online_activities, location]}
  - {policy: opp115/746_kraftrecipes.com, discloses: [advertising, analytics]}
  - {policy: opp115/777_education.jlab.org, denies: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/862_disinfo.com, discloses: [analytics], never_mentions: [location]}
  - {policy: opp115/891_everydayhealth.com, discloses: [advertising, analytics]}
  - {policy: opp115/898_uptodate.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/919_uh.edu, denies: [advertising, analytics],
     never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: opp115/940_internetbrands.com, discloses: [advertising, analytics]}
  - {policy: opp115/962_lynda.com, discloses: [advertising, analytics]}
  - {policy: opp115/995_mohegansun.com, denies: [advertising, analytics],
     never_mentions: [ip_and_device_ids, computer_information, cookies, online_activities, location]}
  - {policy: opp115/1034_aol.com, discloses: [advertising, analytics]}
  - {policy: opp115/1050_honda.com, discloses: [advertising, analytics], never_mentions: [ip_and_device_ids]}
  - {policy: opp115/1083_highgearmedia.com, discloses: [advertising], never_mentions: [location]}
  - {policy: opp115/1099_enthusiastnetwork.com, discloses: [advertising, analytics],
     never_mentions: [location], refused: true}
  - {policy: opp115/1164_acbj.com, discloses: [advertising]}
  - {policy: opp115/1221_gwdocs.com, denies: [advertising, analytics],
     never_mentions: [ip_and_device_ids, computer_information, cookies, online_activities, location]}
  - {policy: opp115/1252_cincymuseum.org, never_mentions: [computer_information, location]}
  - {policy: opp115/1259_fool.com, discloses: [advertising, analytics],
     never_mentions: [computer_information, location]}
  - {policy: opp115/1300_bankofamerica.com, discloses: [advertising, analytics]}
  - {policy: opp115/1360_thehill.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/1361_yahoo.com, discloses: [advertising], never_mentions: [location]}
  - {policy: opp115/1419_miaminewtimes.com, discloses: [advertising]}
  - {policy: opp115/1470_steampowered.com, discloses: [analytics], never_mentions: [location]}
  - {policy: opp115/1498_ticketmaster.com}
  - {policy: opp115/1510_jibjab.com, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: opp115/1610_post-gazette.com, discloses: [advertising, analytics],
     never_mentions: [computer_information, location]}
  - {policy: opp115/1618_sltrib.com, discloses: [advertising]}
  - {policy: opp115/1637_dailyillini.com, discloses: [advertising, analytics],
     never_mentions: [ip_and_device_ids, computer_information, location]}
  - {policy: opp115/1683_dailynews.com, discloses: [advertising], refused: true}
  - {policy: opp115/1703_sports-reference.com, discloses: [advertising], never_mentions: [location]}
  - {policy: opp115/1708_foxsports.com, discloses: [advertising, analytics]}
  - {policy: privee-61, discloses: [analytics], never_mentions: [ip_and_device_ids]}
  - {policy: privee-63, discloses: [advertising, analytics], never_mentions: [computer_information, location]}
  - {policy: privee-65, discloses: [analytics]}
  - {policy: privee-67, discloses: [advertising, analytics]}
  - {policy: privee-69}
  - {policy: privee-71, discloses: [advertising, analytics]}
  - {policy: privee-73, discloses: [advertising, analytics]}
  - {policy: privee-75, discloses: [advertising, analytics]}
  - {policy: privee-77, discloses: [advertising]}
  - {policy: privee-79, discloses: [advertising, analytics]}
  - {policy: privee-81, discloses: [analytics]}
  - {policy: privee-83, discloses: [advertising]}
  - {policy: privee-85, discloses: [advertising], denies: [analytics], never_mentions: [location], refused: true}
  - {policy: privee-87, discloses: [advertising, analytics]}
  - {policy: privee-89, denies: [advertising], never_mentions: [location]}
  - {policy: privee-91, discloses: [advertising]}
  - {policy: privee-93, discloses: [advertising, analytics]}
  - {policy: privee-95, discloses: [advertising, analytics]}
  - {policy: privee-97, discloses: [advertising, analytics]}
  - {policy: privee-99, discloses: [advertising, analytics], never_mentions: [location]}

test_apps:
  - {policy: mapp/1_com.budgestudios.BarbieMagicalFashion, discloses: [advertising, analytics]}
  - {policy: mapp/4_com.moviestarplanet.msp2, discloses: [advertising, analytics]}
  - {policy: mapp/5_com.petitbambou, discloses: [advertising, analytics]}
  - {policy: mapp/7_mytown.home, discloses: [advertising, analytics]}
  - {policy: mapp/8_com.bimiboo.playandlearn, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: mapp/11_com.nick.android.nickjr, discloses: [advertising, analytics]}
  - {policy: mapp/12_com.starstable.horses, discloses: [advertising, analytics], never_mentions: [computer_information]}
  - {policy: mapp/14_pl.ing.mojeing, discloses: [advertising, analytics], never_mentions: [computer_information],
     refused: true}
  - {policy: mapp/15_com.paypal.android.p2pmobile, discloses: [advertising]}
  - {policy: mapp/17_com.gameloft.android.ANMP.GloftDMHM, discloses: [advertising, analytics]}
  - {policy: mapp/18_com.azurgames.stackball, discloses: [advertising], never_mentions: [cookies]}
  - {policy: mapp/19_com.fgol.HungrySharkEvolution, discloses: [advertising, analytics]}
  - {policy: mapp/22_com.matteljv.uno, discloses: [advertising, analytics]}
  - {policy: mapp/28_com.fanatee.cody, discloses: [advertising]}
  - {policy: mapp/29_com.king.bubblewitch3, discloses: [advertising, analytics]}
  - {policy: mapp/30_com.nintendo.zaca, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: mapp/34_com.rovio.baba, discloses: [advertising, analytics]}
  - {policy: mapp/35_com.sega.sonicdash, discloses: [advertising, analytics]}
  - {policy: mapp/36_com.supercell.brawlstars, discloses: [advertising, analytics]}
  - {policy: mapp/39_com.myquest, never_mentions: [location]}
  - {policy: mapp/41_com.ada.app, discloses: [advertising, analytics]}
  - {policy: mapp/43_com.bix_digital.petpro, discloses: [advertising, analytics]}
  - {policy: mapp/48_com.labstyle.darioandroid, discloses: [advertising, analytics], refused: true}
  - {policy: mapp/49_com.lifescan.reveal, discloses: [analytics]}
  - {policy: mapp/50_com.mysugr.android.companion, discloses: [analytics]}
  - {policy: mapp/51_com.philips.sleepmapper.root}
  - {policy: mapp/54_de.moodpath.android, discloses: [analytics]}
  - {policy: mapp/56_me.klarify.klara, discloses: [advertising, analytics]}
  - {policy: mapp/59_com.anydo, discloses: [analytics], denies: [advertising]}
  - {policy: mapp/60_com.avg.cleaner, discloses: [advertising, analytics]}
  - {policy: mapp/61_com.boxer.email, discloses: [analytics]}
  - {policy: mapp/62_com.docusign.ink, discloses: [advertising, analytics]}
  - {policy: mapp/63_com.foxit.mobile.pdf.lite, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: mapp/64_com.jabra.moments, discloses: [analytics], never_mentions: [cookies]}
  - {policy: mapp/70_com.todoist, denies: [advertising], never_mentions: [ip_and_device_ids, location]}
  - {policy: mapp/73_com.wetransfer.app.live, discloses: [advertising, analytics]}
  - {policy: mapp/74_com.wix.android, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: mapp/76_com.adobe.reader, discloses: [advertising], refused: true}
  - {policy: mapp/82_com.adidas.app, discloses: [advertising, analytics]}
  - {policy: mapp/84_com.asos.app, discloses: [advertising]}
  - {policy: mapp/88_com.joom, discloses: [advertising, analytics]}
  - {policy: mapp/89_com.myklarnamobile, discloses: [advertising, analytics]}
  - {policy: mapp/92_com.shpock.android, discloses: [advertising, analytics]}
  - {policy: mapp/94_com.zaful, discloses: [advertising, analytics], never_mentions: [computer_information, location]}
  - {policy: mapp/95_de.stocard.stocard, discloses: [advertising, analytics],
     never_mentions: [computer_information, cookies]}
  - {policy: mapp/101_com.mewe, denies: [advertising], never_mentions: [ip_and_device_ids, location]}
  - {policy: mapp/106_com.tellm.android.app, discloses: [advertising, analytics], never_mentions: [location]}
  - {policy: mapp/112_air.com.nbcuni.com.nbcsports.liveextra, discloses: [advertising, analytics]}
  - {policy: mapp/114_com.espn.score_center, discloses: [advertising]}
  - {policy: mapp/115_com.gol_footbal_sa.mx, discloses: [advertising, analytics]}
  - {policy: mapp/116_com.tymate.domyos.connected, discloses: [advertising, analytics], never_mentions: [location]}
