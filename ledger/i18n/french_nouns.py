"""What the first noun of a name says of its article and gender. All words are lower case, without accents."""

# ruff: noqa: SIM905

# Kinds of states, peoples, troops and agreements, then countries and regions.
MASCULINE = frozenset(
    """royaume empire duche archiduche comte marquisat sultanat califat emirat khanat khaganat shogunat
    tsarat protectorat directoire consulat triumvirat senat conseil conclave concile consortium cartel
    syndicat commonwealth dominion domaine etat pays peuple clan ordre culte cercle college collectif front
    parti bloc camp gouvernement regime reich trone territoire archipel canton fief bastion essaim nid
    sanctuaire temple eveche archeveche diocese comptoir val rivage desert marais monde
    systeme secteur imperium magistere sacerdoce mouvement reseau groupe gang fleau croissant siege
    monastere synode havre refuge axe chaos cenacle chapitre conglomerat ilot vaisseau bosquet pic gouffre
    nord sud est ouest orient occident levant couchant ponant midi
    inca maya zoulou hindou bantou bleu
    corps bataillon regiment escadron detachement contingent commando convoi ost renfort
    homme elfe nain orc orque gobelin troll geant dragon demon mort seigneur prince roi enfant frere
    arbitre attaquant defenseur joueur
    chevalier cavalier gardien heritier marchand pirate corsaire nomade barbare rebelle mercenaire mage
    pacte traite accord contrat armistice concordat protocole serment tribut pret emprunt bail
    engagement edit arrangement compromis partage echange commerce mariage secours passage
    japon portugal danemark bresil canada mexique maroc perou chili luxembourg tibet siam iran irak quebec
    piemont tyrol hanovre brabant poitou anjou languedoc mali congo soudan vietnam vatican""".split()
)
FEMININE = frozenset(
    """republique principaute ligue union alliance coalition entente cite ville commune province nation
    tribu horde maison couronne guilde compagnie confrerie fraternite sororite hanse baronnie seigneurie
    vicomte regence hegemonie dynastie colonie ile terre marche contree vallee foret cote montagne plaine
    steppe mer baie cour eglise secte assemblee chambre junte dictature tyrannie famille meute ruche nuee
    legion armee flotte garde milice brigade division colonne cohorte phalange bande force troupe escadre
    caravane citadelle forteresse tour loge caste main flamme ombre serenissime puissance societe sphere
    zone resistance chefferie papaute ambassade enclave communaute cavalerie infanterie artillerie
    necropole metropole royaute satrapie academie ecole abbaye commanderie capitainerie prefecture region
    peninsule oasis voie vague lame legation regie conjuration cabale peau urss
    fille soeur amazone sirene fee dryade valkyrie sorciere harpie bete souris
    paix treve convention charte route promesse dette rancon cession concession vente location garantie
    offre aide protection neutralite amitie capitulation reddition solde defense
    france espagne italie allemagne angleterre ecosse irlande autriche prusse russie pologne suede norvege
    finlande islande hollande belgique suisse grece turquie perse chine inde coree egypte hongrie boheme
    baviere saxe savoie bretagne bourgogne normandie aquitaine provence lorraine alsace flandre gaule
    castille navarre sicile sardaigne corse serbie croatie ukraine syrie arabie algerie tunisie ethiopie
    mongolie amerique europe asie afrique australie argentine atlantide macedoine""".split()
)
# What a place's name may start with besides, each with whether it is feminine.
PLACES = dict.fromkeys(
    """bois col mont lac golfe cap detroit fleuve gue pont port fort chateau plateau massif volcan glacier
    ocean etang defile champ pre vallon rocher bourg village delta fjord marecage recif verger""".split(),
    False,
) | dict.fromkeys(
    """colline lande falaise dune riviere passe gorge pointe anse plage jungle prairie toundra lagune
    crete mine grotte ruine porte source""".split(),
    True,
)
# An agreement whose name starts with none of these is "l’accord Un Tel".
AGREEMENTS = frozenset(
    """pacte traite accord contrat armistice concordat protocole serment tribut pret emprunt bail engagement
    edit arrangement compromis partage echange paix treve convention charte promesse alliance entente
    coalition union ligue cession concession vente location garantie capitulation reddition""".split()
)
MASCULINE_ENDINGS = ("stan", "land", "isme", "at")
FEMININE_ENDINGS = (
    "cratie",
    "archie",
    "ation",
    "ition",
    "erie",
    "aute",
    "anie",
    "onie",
    "avie",
    "orie",
    "esie",
)

# What may stand before the noun, as in "Saint-Empire" or "Nouvelle Ligue".
MASCULINE_EPITHETS = frozenset(
    """grand petit haut bas saint nouveau nouvel vieux vieil ancien premier second dernier franc
    glorieux divin eternel puissant""".split()
)
FEMININE_EPITHETS = frozenset(
    """grande petite haute basse sainte nouvelle vieille ancienne premiere seconde derniere franche
    glorieuse divine eternelle puissante""".split()
)
OTHER_EPITHETS = frozenset(
    """libre noble sombre jeune auguste celeste serenissime deuxieme troisieme quatrieme cinquieme
    vice neo tres""".split()
)
NUMBERS = frozenset("deux trois quatre cinq six sept huit neuf dix onze douze treize cent mille".split())

# One place or one person, though it ends like a plural.
SINGULARS = frozenset(
    """athenes thebes londres rennes nantes bruges bruxelles naples genes delphes mycenes troyes versailles
    arles cannes nimes chartres limoges orleans reims amiens tours angers poitiers anvers calais blois
    charles jacques georges jules gilles yves james francois hades hermes ares ceres xerxes ramses mars
    lys valois artois""".split()
)
# An H is sounded, as in "la Horde", unless the word starts like one of these.
MUTE_H = (
    *("hab", "harmon", "heg", "hel", "hept", "herit", "herm", "hesp", "hex", "hib", "hisp"),
    *("hiver", "homm", "honn", "hopit", "horiz", "hosp", "hum", "hy"),
)
