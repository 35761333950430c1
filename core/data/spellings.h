#pragma once

#include <string_view>

// Cells that mean something other than their text, as lists for is_one_of(). The exports, which
// read cells without the core, are given these too.
namespace netling::spellings {

/// Missing in any column, as a blank is. is_missing() takes each to be at most four bytes long, and
/// those that start with a letter to start with an n.
inline constexpr std::string_view missing =
    "NA na N/A n/a N.A. n.a. NaN nan NAN NaT null NULL Null ? #N/A <NA> \\N";

/// Missing among numbers and dates as well. is_placeholder() takes the same for granted.
inline constexpr std::string_view placeholders = "- -- --- – — . .. ... … : None none NONE nil";

/// Percent and currency signs. Those that `=` joins are one.
inline constexpr std::string_view signs =
    "% $=US$=USD €=EUR £=GBP ¥=￥=JPY CNY ₹=Rs=Rs.=INR ₩ ₽ ₺ ₪ ₱ ₫ ฿ ¢ R$=BRL A$=AU$=AUD "
    "C$=CA$=CAD NZ$ HK$ kr=kr. zł=PLN Kč CHF SEK NOK DKK";

/// The letters that Eurostat and its like put after a value.
inline constexpr std::string_view flags = "bcdefnprsuz";

/// Zones by their short names, each with its hours ahead of UTC.
inline constexpr std::string_view zones =
    "HST-10 AKST-9 AKDT-8 PST-8 PDT-7 MST-7 MDT-6 CST-6 CDT-5 EST-5 EDT-4 BRT-3 WET0 WEST1 BST1 "
    "CET1 MEZ1 CEST2 MESZ2 EET2 SAST2 EEST3 MSK3 IST5.5 SGT8 HKT8 AWST8 JST9 KST9 AEST10 AEDT11 "
    "NZST12 NZDT13";

/// As category_key() gives them. They are alike in a column that has nothing else.
inline constexpr std::string_view yes = "1 y yes t true ja wahr oui vrai si si\u0301 sim";
inline constexpr std::string_view no = "0 n no f false nein nee falsch non faux nao na\u0303o";

/// Characters that part the words of a text, as ranges of code points in hexadecimal. These lists
/// stand in for Unicode's tables, which differ between builds. Stored models depend on them.
inline constexpr std::string_view spaces = "0-20 7F-A0 1680-1680 2000-200B 2028-2029 FEFF-FEFF";

/// Characters that are each a word: punctuation, symbols, emoji, kana and Chinese characters.
inline constexpr std::string_view lone_characters =
    "21-2F 3A-40 5B-60 7B-7E A1-BF D7-D7 F7-F7 589-589 60C-60C 61B-61F 6D4-6D4 964-965 F0B-F14 "
    "104A-104B 1361-1368 17D4-17D6 2010-2027 202A-2BFF 2E00-9FFF F900-FAFF FE00-FE1F FE30-FE6F "
    "1F000-1FAFF 20000-3FFFF";

}  // namespace netling::spellings
