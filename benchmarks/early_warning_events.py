"""Invented events to plant among real reports: a new subject, told in different and misspelt words."""

import re
from datetime import date, timedelta
from random import Random

import polars as pl

REPORTS = 8
DAYS = 28
MISSPELT_SHARE = 0.25

# What it was | what it did | what came of it. A report takes one of each at random.
SUBJECTS = [
    "lithium battery, li-ion pack, rechargeable cell, lithium cap lamp"
    " | overheated, went into thermal runaway, swelled and vented, ignited"
    " | on the charger, giving off white smoke, scorching his belt, in the lamp house",
    "drone, quadcopter, survey UAV, unmanned aircraft"
    " | lost its signal, dropped from the sky, veered off course, crashed"
    " | and a propeller cut him, during aerial mapping, with rotors spinning, near the pilot",
    "e-cigarette, vape pen, vaporizer, electronic cigarette"
    " | exploded, flared up, burst, leaked nicotine"
    " | in his pocket, while he was vaping, against his lip, during a break",
    "exoskeleton, lifting suit, powered harness, wearable exosuit"
    " | locked up, jerked upright, misread his posture, malfunctioned"
    " | at the hip actuator, during the trial, twisting his spine, after calibration",
    "autonomous truck, driverless hauler, robotic haul unit, self-driving truck"
    " | braked without warning, lost its lidar, rebooted, ignored the geofence"
    " | after a software update, beside his pickup, in the automation zone, and he swerved",
    "scorpion, bark scorpion, venomous arachnid, small scorpion"
    " | stung him, crawled out, was hiding, struck"
    " | inside his boot, and antivenom was given, leaving the limb numb, in the change house",
    "legionella, legionnaires disease, pontiac fever, bacterial pneumonia"
    " | was diagnosed, was confirmed by culture, was suspected, was contracted"
    " | after using the showers, from cooling tower mist, with cough and chills, and antibiotics started",
    "hoverboard, segway, electric scooter, self-balancing board"
    " | threw him off, tipped forward, sped away, wobbled"
    " | in the warehouse aisle, on its gyroscope failing, while he rode it, at the ramp",
    "isocyanate foam, polyurethane sealant, two-part urethane, expanding polyfoam"
    " | caused wheezing, raised hives, set off asthma, sensitized him"
    " | while curing, despite a respirator, and an inhaler was needed, at the seal",
    "laser scanner, lidar unit, green laser, rangefinder"
    " | dazzled him, shone in his eye, flashed, blinded him briefly"
    " | injuring the retina, leaving an afterimage, during the survey, without goggles",
    "counterfeit shackle, fake clevis, knockoff rigging, imitation shackle"
    " | fractured, sheared, proved brittle, let go"
    " | below its rating, with a forged certificate, from the new supplier, and was recalled",
    "coyote, rabid fox, feral dog, stray coyote"
    " | bit him, lunged, attacked, chased him"
    " | and rabies shots followed, by the dumpster, at dusk, and animal control came",
    "solar panel, photovoltaic array, PV module, solar inverter"
    " | shocked him, stayed energized, backfed, arced"
    " | in full sunlight, at the combiner box, on the office roof, despite the lockout",
    "energy drink, caffeine shot, stimulant powder, caffeinated supplement"
    " | brought on palpitations, caused tachycardia, made him jittery, upset his heartbeat"
    " | after several cans, from the vending machine, on night shift, and an EKG was done",
    "tablet computer, touchscreen, ipad, smartphone"
    " | distracted him, held his attention, froze, showed a notification"
    " | while he was texting, as he used the app, during the digital checklist, as he walked",
    "hantavirus, rodent virus, deer mouse fever, hanta infection"
    " | was diagnosed, was suspected, put him in intensive care, was confirmed"
    " | after sweeping droppings, from mice nesting, in the old shed, with fever and aches",
    "airbag, side curtain airbag, inflator, air bag module"
    " | deployed by itself, ruptured, went off, fired"
    " | throwing shrapnel, while parked, before the recall, deafening him",
    "kevlar sleeve, aramid glove, cut-proof gauntlet, new kevlar liner"
    " | caused dermatitis, gave him eczema, itched badly, raised blisters"
    " | on both forearms, and a dermatologist was seen, after laundering, as an allergy",
    "sinkhole, karst cavity, subsidence crater, hidden cavern"
    " | opened up, swallowed a wheel, gave way, appeared overnight"
    " | in the parking lot, after the monsoon, beneath him, by the scale house",
    "defibrillator, AED unit, pacemaker, cardiac implant"
    " | misfired, was disturbed, gave a false shock, sounded"
    " | near the magnetic separator, from interference, and a cardiologist was called, by the magnet",
]


def planted(
    reports: pl.DataFrame, starts: list[date], seed: int, subjects: list[str] = SUBJECTS
) -> pl.DataFrame:
    """Each event is a sentence in eight real reports, which move to its weeks. Their ids become `EVENT-N`."""
    random = Random(seed)
    hosts = reports.sample(len(starts) * REPORTS, seed=seed, shuffle=True)
    narratives = iter(hosts["text"])
    rows = [
        {
            "id": f"{event}-{number}",
            "date": str(start + timedelta(random.randrange(DAYS))),
            "text": f"{_sentence(subject, random)}. {next(narratives)}",
        }
        for event, (start, subject) in enumerate(
            zip(starts, random.sample(subjects, len(starts)), strict=True)
        )
        for number in range(REPORTS)
    ]
    others = reports.join(hosts, "id", how="anti").select("id", "date", "text")
    return pl.concat([others, pl.DataFrame(rows)])


def _sentence(subject: str, random: Random) -> str:
    def misspelt(match: re.Match[str]) -> str:
        word, at = match[0], random.randrange(1, len(match[0]) - 1)
        first, second = word[at], word[at + 1]
        slip = random.choice([second, first * 2 + second, second + first, random.choice("aeiou") + second])
        return word[:at] + slip + word[at + 2 :] if random.random() < MISSPELT_SHARE else word

    parts = [random.choice(part.split(", ")) for part in subject.split(" | ")]
    return re.sub("[a-z]{5,}", misspelt, "The " + " ".join(parts))
