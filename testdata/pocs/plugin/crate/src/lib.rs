pub fn load(fill: u8) -> Vec<u8> {
    vec![fill; 64]
}
