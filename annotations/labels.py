"""The default label sets."""

POS_TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
QUESTION_WORD, COMPARATIVE, SUPERLATIVE, NEGATION = "PronType=Int", "Degree=Cmp", "Degree=Sup", "Polarity=Neg"
FEATURES = (QUESTION_WORD, COMPARATIVE, SUPERLATIVE, NEGATION)
ENTITY_LABELS = ("PER", "ORG", "LOC", "TIME", "NUM", "MISC")
DEPENDENCY_LABELS = (
    "acl", "acl:relcl", "advcl", "advcl:relcl", "advmod", "amod", "appos", "aux", "aux:pass", "case", "cc",
    "cc:preconj", "ccomp", "clf", "compound", "compound:prt", "conj", "cop", "csubj", "csubj:outer", "csubj:pass",
    "dep", "det", "det:predet", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list",
    "mark", "nmod", "nmod:desc", "nmod:poss", "nmod:unmarked", "nsubj", "nsubj:outer", "nsubj:pass", "nummod",
    "obj", "obl", "obl:agent", "obl:unmarked", "orphan", "parataxis", "punct", "reparandum", "root", "vocative",
    "xcomp",
)  # fmt: skip
CONSTITUENT_LABELS = (
    "S", "SBAR", "SBARQ", "SINV", "SQ", "ADJP", "ADVP", "CONJP", "FRAG", "INTJ", "LST", "NAC", "NP", "NML", "NX",
    "PP", "PRN", "PRT", "QP", "RRC", "UCP", "VP", "WHADJP", "WHADVP", "WHNP", "WHPP", "X",
)  # fmt: skip
GENERIC_RELATIONS = ("is", "have", "use")
# The Wikidata properties that Re-DocRED labels.
WIKIDATA_RELATIONS = {
    "P6": "head of government", "P17": "country", "P19": "place of birth", "P20": "place of death", "P22": "father",
    "P25": "mother", "P26": "spouse", "P27": "country of citizenship", "P30": "continent", "P31": "instance of",
    "P35": "head of state", "P36": "capital", "P37": "official language", "P39": "position held", "P40": "child",
    "P50": "author", "P54": "member of sports team", "P57": "director", "P58": "screenwriter", "P69": "educated at",
    "P86": "composer", "P102": "member of political party", "P108": "employer", "P112": "founded by",
    "P118": "league", "P123": "publisher", "P127": "owned by",
    "P131": "located in the administrative territorial entity", "P136": "genre", "P137": "operator",
    "P140": "religion", "P150": "contains administrative territorial entity", "P155": "follows",
    "P156": "followed by", "P159": "headquarters location", "P161": "cast member", "P162": "producer",
    "P166": "award received", "P170": "creator", "P171": "parent taxon", "P172": "ethnic group", "P175": "performer",
    "P176": "manufacturer", "P178": "developer", "P179": "part of the series", "P190": "twinned administrative body",
    "P194": "legislative body", "P205": "basin country", "P206": "located in or next to body of water",
    "P241": "military branch", "P264": "record label", "P272": "production company", "P276": "location",
    "P279": "subclass of", "P355": "subsidiary", "P361": "part of", "P364": "original language of film or TV show",
    "P400": "platform", "P403": "mouth of the watercourse", "P449": "original network", "P463": "member of",
    "P488": "chairperson", "P495": "country of origin", "P527": "has part", "P551": "residence",
    "P569": "date of birth", "P570": "date of death", "P571": "inception",
    "P576": "dissolved, abolished or demolished", "P577": "publication date", "P580": "start time",
    "P582": "end time", "P585": "point in time", "P607": "conflict", "P674": "characters", "P676": "lyrics by",
    "P706": "located on terrain feature", "P710": "participant", "P737": "influenced by",
    "P740": "location of formation", "P749": "parent organization", "P800": "notable work", "P807": "separated from",
    "P840": "narrative location", "P937": "work location", "P1001": "applies to jurisdiction",
    "P1056": "product or material produced", "P1198": "unemployment rate", "P1336": "territory claimed by",
    "P1344": "participant of", "P1365": "replaces", "P1366": "replaced by", "P1376": "capital of",
    "P1412": "languages spoken, written or signed", "P1441": "present in work", "P3373": "sibling",
}  # fmt: skip
RELATION_LABELS = (*GENERIC_RELATIONS, *WIKIDATA_RELATIONS.values())
