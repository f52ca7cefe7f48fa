<?xml version="1.0" encoding="UTF-8"?>
<!-- Fiction, written for eventcoref: the people, places and events are invented. -->
<article>
  <title>Market bombing kills four in Port Averly</title>
  <date>2026-03-12</date>
  <body>
    <p>A bomb exploded at a fish market in Port Averly on Tuesday, killing four people and wounding 17 others, police said.</p>
    <p>Two vendors and two customers died in the blast. The wounded were taken to a hospital in the nearby city of Kelmore.</p>
    <p>Police arrested a 34-year-old man, Dorian Velk, at a bus station on Wednesday. The arrest came after officers studied video of the attack.</p>
    <p>Prosecutors charged Velk with murder on Thursday. His lawyer said he would deny the charges.</p>
    <p>The mayor, Ilse Tarrow, met the families of the victims at the town hall. She said after the meeting that the bombing would not divide the town.</p>
  </body>
</article>
