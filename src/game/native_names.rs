//! The openings' names in Japanese, Chinese and Korean.

/// By the Latin name. Japanese comes first, then simplified and traditional Chinese where they differ, then Korean.
/// Katakana may be typed for hiragana, and the other way round.
const NAMES: &[(&str, &str)] = &[
    ("Kansei", "寒星 かんせい 한성"),
    ("Keigetsu", "渓月 けいげつ 溪月 계월"),
    ("Sosei", "疎星 そせい 疏星 소성"),
    ("Kagetsu", "花月 かげつ 화월"),
    ("Zangetsu", "残月 ざんげつ 殘月 잔월"),
    ("Ugetsu", "雨月 うげつ 우월"),
    ("Kinsei", "金星 きんせい 금성"),
    ("Shogetsu", "松月 しょうげつ 송월"),
    ("Kyugetsu", "丘月 きゅうげつ 구월"),
    ("Shingetsu", "新月 しんげつ 신월"),
    ("Zuisei", "瑞星 ずいせい 서성"),
    ("Sangetsu", "山月 さんげつ 산월"),
    ("Yusei", "遊星 ゆうせい 游星 유성 직접유성"),
    ("Chosei", "長星 ちょうせい 长星 장성"),
    ("Kyogetsu", "峡月 きょうげつ 峽月 협월"),
    ("Kosei", "恒星 こうせい 恆星 항성"),
    ("Suigetsu", "水月 すいげつ 수월"),
    ("Ryusei", "流星 りゅうせい 유성 류성 간접유성"),
    ("Ungetsu", "雲月 うんげつ 云月 운월"),
    ("Hogetsu", "浦月 ほげつ 蒲月 포월"),
    ("Rangetsu", "嵐月 らんげつ 岚月 남월 람월"),
    ("Gingetsu", "銀月 ぎんげつ 银月 은월"),
    ("Myojo", "明星 みょうじょう 명성"),
    ("Shagetsu", "斜月 しゃげつ 사월"),
    ("Meigetsu", "名月 めいげつ 명월"),
    ("Suisei", "彗星 すいせい 혜성"),
    // Othello.
    ("Parallel", "並び取り 平行取り 平行 평행"),
    ("Diagonal", "斜め取り 对角 對角 대각"),
    ("Perpendicular", "縦取り 垂直 수직"),
    ("Tiger", "虎 とら タイガー 老虎 타이거 호랑이"),
    ("Brightwell", "ブライトウェル 브라이트웰"),
    ("Leader's Tiger", "リーダーズタイガー"),
    ("Stephenson", "スティーブンソン 스티븐슨"),
    ("Kung", "カン"),
    ("No-Kung", "ノーカン"),
    ("Comp'Oth", "コンポス"),
    ("Rose-Bill", "ローズビル 로즈빌"),
    ("Cat", "猫 ねこ 貓 캣 고양이"),
    ("Italian", "イタリアン 意大利 이탈리안"),
    ("Swallow", "燕 つばめ 燕子"),
    ("Horse", "馬 うま 马"),
    ("Inoue", "井上流"),
    ("Rose", "ローズ 玫瑰 로즈"),
    ("Flat", "フラットローズ"),
    ("Raccoon Dog", "狸 たぬき"),
    ("Rocket", "ロケット 火箭 로켓"),
    ("Snake", "蛇 へび 스네이크 뱀"),
    ("Heath", "飛び出し 飛び出し牛 闘牛 히스"),
    ("Heath-Bat", "裏こうもり"),
    ("Iwasaki", "岩崎流"),
    ("Buffalo", "バッファロー 猛牛 水牛 버팔로 버펄로"),
    ("Hokuriku Buffalo", "北陸バッファロー"),
    ("Maruoka Buffalo", "丸岡バッファロー"),
    ("Tanida Buffalo", "谷田バッファロー"),
    ("Cow", "牛 うし 카우"),
    ("Chimney", "チムニー 烟囱 煙囪 침니"),
    ("Bat", "こうもり 蝙蝠 박쥐"),
    ("Aircraft", "飛行機 飞机 飛機"),
    ("Sailboat", "ヨット 帆船"),
];

/// Words for "opening", which may follow a name.
pub const SUFFIXES: [&str; 8] = ["定石", "定式", "开局", "開局", "局", "정석", "주형", "오프닝"];

/// The Latin name itself, and then the others.
pub fn spellings(latin: &'static str) -> impl Iterator<Item = &'static str> {
    let others =
        NAMES.iter().filter(move |(name, _)| *name == latin).flat_map(|(_, others)| others.split(' '));
    std::iter::once(latin).chain(others)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Variant};

    #[test]
    fn every_name_but_the_one_that_two_openings_share_stands_for_its_opening() {
        let parse = |text: &str| Variant::usual(Game::of_text(text, None).unwrap()).parse(text);
        for &(latin, _) in NAMES {
            for name in spellings(latin).filter(|&name| name != "유성") {
                assert!(parse(name).unwrap() == parse(latin).unwrap(), "{name}");
            }
        }
        for (typed, latin) in [
            ("花月i8", "Kagetsu i8"),
            ("疏星局，i10", "Sosei i10"),
            ("メイゲツ", "Meigetsu"),
            ("Myōjō", "Myojo"),
            ("간접 유성", "Ryusei"),
            ("虎定石　ｆ４", "Tiger f4"),
            ("バッファロー定石", "Buffalo"),
        ] {
            assert!(parse(typed).unwrap() == parse(latin).unwrap(), "{typed}");
        }
        assert_eq!(parse("花月 h8").err().unwrap().column, 4);
        assert!(parse("유성 g7").err().unwrap().cause.contains("Yusei or Ryusei"));
        assert!(Game::of_text("花月園", None).is_none());
    }
}
