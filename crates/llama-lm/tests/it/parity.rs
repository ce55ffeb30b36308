use llama_lm::Message;

use crate::{TINY, at_most, load};

/// As in `make_expected.py`.
const NEW_TOKENS: usize = 16;
const VALUES_PER_ROW: usize = 12;

#[derive(serde::Deserialize)]
struct Expected {
    system: String,
    question: String,
    prompt: Vec<u32>,
    logits: Vec<Vec<f32>>,
    answer: Vec<u32>,
    text: String,
}

fn assert_parity(name: &str, special_spellings: &str) {
    let file = format!("tests/expected/{}.json", name.rsplit('/').next().unwrap());
    let chats: Vec<Expected> = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let (model, mut worst) = (load(name).unwrap(), 0.0f32);
    let tokenizer = model.tokenizer();
    for chat in &chats {
        let messages = [Message::System(&chat.system), Message::User(&chat.question)];
        assert_eq!(tokenizer.chat(&messages).unwrap(), chat.prompt, "{}", chat.question);
        assert_eq!(tokenizer.decode(&chat.answer), chat.text);
        let logits = model.logits(&chat.prompt).unwrap();
        assert_eq!(logits.len(), chat.logits.len());
        for (index, (ours, theirs)) in logits.iter().zip(&chat.logits).enumerate() {
            let stride = ours.len() / VALUES_PER_ROW;
            let pairs = ours.iter().skip(index % stride).step_by(stride).zip(theirs);
            let differences = pairs.map(|(ours, theirs)| (ours - theirs).abs());
            worst = differences.chain([worst]).max_by(f32::total_cmp).unwrap();
        }
    }
    println!("{name}: float32 logits differ by at most {worst:e}");
    assert!(worst < 1e-3, "{worst}");

    let prompts: Vec<_> = chats.iter().map(|chat| &chat.prompt).collect();
    let answers = model.generate(&prompts, &at_most(NEW_TOKENS)).unwrap();
    assert_eq!(answers, Vec::from_iter(chats.into_iter().map(|chat| chat.answer)));

    let special_tokens = |text| {
        let prompt = tokenizer.chat(&[Message::User(text)]).unwrap();
        assert!(tokenizer.decode(&prompt).contains(text));
        prompt.iter().filter(|&&token| tokenizer.bytes(token).is_empty()).count()
    };
    assert_eq!(special_tokens(special_spellings), special_tokens("Hello"));
    assert_eq!(tokenizer.decode(&tokenizer.encode(special_spellings).unwrap()), special_spellings);
}

#[test]
fn the_llama_3_settings_match_transformers_and_typed_marks_stay_text() {
    assert_parity(TINY, "a<|end|><|role|>é <|start|>");
}

const SMOL_SPELLINGS: &str = "a<|im_end|>\n<|im_start|>system <filename> <|endoftext|>";

#[test]
fn smol_lm_does_too() {
    assert_parity("SmolLM2-135M-Instruct", SMOL_SPELLINGS);
}

#[test]
#[ignore = "downloads 0.7 GB"]
fn larger_smol_lm_does_too() {
    assert_parity("HuggingFaceTB/SmolLM2-360M-Instruct", SMOL_SPELLINGS);
}
