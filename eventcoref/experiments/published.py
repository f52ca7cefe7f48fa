"""The papers' own figures on ACE 2005, row for row as the analyses list them."""

# Chen and Ng (2013), Chinese. Table 1: recall, precision and F1 of MUC, B3 and CEAFe, then their mean F1.
CHEN_NG_ORACLES = {
    "1": (80.4, 70.0, 74.8, 88.4, 79.7, 83.8, 57.3, 66.8, 61.7, 73.4),
    "2a": (59.9, 60.8, 60.3, 76.8, 78.5, 77.6, 53.3, 52.5, 52.9, 63.6),
    "2b": (72.8, 63.4, 67.8, 84.2, 76.6, 80.2, 52.1, 60.0, 55.8, 67.9),
    "2c": (72.5, 64.5, 68.3, 83.8, 77.4, 80.5, 53.1, 59.9, 56.3, 68.3),
    "3": (71.2, 61.2, 65.8, 83.9, 74.9, 79.1, 49.9, 58.0, 53.6, 66.2),
    "4": (61.6, 58.5, 60.0, 79.0, 75.7, 77.3, 49.1, 51.5, 50.3, 62.5),
    "5": (62.2, 57.9, 60.0, 79.4, 75.2, 77.2, 49.0, 52.3, 50.6, 62.6),
    "6": (63.3, 57.4, 60.2, 80.2, 74.4, 77.2, 48.2, 52.8, 50.4, 62.6),
    "7": (37.4, 36.7, 37.1, 72.8, 71.1, 71.9, 40.6, 41.1, 40.8, 49.9),
}
# Section 5.2: each component's own F1.
CHEN_NG_COMPONENTS = {
    "argument": 76.9,
    "role": 68.2,
    "entity_muc": 78.0,
    "entity_type": 90.1,
    "entity_subtype": 81.6,
    "entity_mention": 84.7,
    "trigger_span": 65.1,
    "trigger": 61.3,
}

# Lu and Ng (2021), English. Table 2, by split.
LU_NG_STATS = {
    "train": (529, 4202, 3272, 0.122, 0.299, 0.370, 0.112),
    "dev": (28, 450, 313, 0.047, 0.403, 0.264, 0.228),
    "test": (40, 403, 290, 0.059, 0.433, 0.275, 0.224),
}
# Table 3: AVG-F, MUC, singleton recall and trigger F1, with SpanBERT.
LU_NG_VARIANTS = {
    "pipeline, lean, base": (58.4, 56.4, 50.4, 73.9),
    "pipeline, lean, large": (59.3, 55.4, 51.5, 75.0),
    "pipeline, rich, base": (57.6, 55.6, 50.4, 73.9),
    "pipeline, rich, large": (57.8, 53.9, 51.5, 75.0),
    "joint, lean, base": (57.9, 56.8, 55.5, 72.3),
    "joint, lean, large": (58.3, 54.1, 58.2, 74.3),
    "joint, rich, base": (58.5, 56.2, 55.5, 73.1),
    "joint, rich, large": (60.1, 58.0, 55.6, 74.6),
}
# Table 4: size, resolution accuracy and trigger recall.
LU_NG_CLASSES = (
    (12.9, 72.5, 98.1),
    (3.0, 28.6, 58.3),
    (4.7, 72.2, 94.7),
    (0.7, 0.0, 66.7),
    (0.3, 0.0, 0.0),
    (1.2, 33.3, 60.0),
    (1.7, 60.0, 71.4),
    (1.7, 33.3, 85.7),
    (1.8, 60.0, 71.4),
    (64.5, 87.4, 85.4),
    (7.4, 100.0, 40.0),
)
# Table 5: AVG-F and trigger F1.
LU_NG_PERTURBATIONS = {
    "none": (60.1, 74.6),
    "triggers": (57.6, 73.5),
    "arguments-preserved": (52.5, 68.3),
    "arguments-disrupted": (52.0, 68.2),
    "entities": (56.4, 72.4),
    "verbs": (57.1, 72.5),
    "modifiers": (57.9, 73.9),
}
# Table 6: AVG-F.
LU_NG_ORACLES = {
    "None": 60.1,
    "Gold boundaries": 77.1,
    "Gold anaphoricity": 65.9,
    "Gold subtypes": 78.0,
    "Gold boundaries and subtypes": 83.3,
    "Subtype agreement": 62.5,
    "Argument agreement": 60.8,
    "Modality agreement": 62.3,
    "Tense agreement": 64.0,
    "Genericity agreement": 63.0,
    "Polarity agreement": 63.0,
}
