<?xml version="1.0" encoding="UTF-8"?>
<!-- Fiction, written for eventcoref: the people, places and events are invented. -->
<article>
  <title>岚湾市场发生炸弹袭击 4人死亡</title>
  <date>2026-03-12</date>
  <body>
    <p>岚湾市一座海鲜市场星期二遭到炸弹袭击，造成4人死亡，17人受伤。</p>
    <p>警方说，两名商贩和两名顾客在这次袭击中丧生。受伤的17人已被送往附近的医院。</p>
    <p>警方星期三在长途汽车站逮捕了34岁的男子邵远岑。邵远岑被捕时没有反抗。</p>
    <p>检方星期四以谋杀罪起诉邵远岑。他的律师说，他否认这项指控。</p>
    <p>市长闻静漪星期四在市政厅会见了死者家属。她在会见后表示，这起袭击不会让这座城市分裂。</p>
  </body>
</article>
